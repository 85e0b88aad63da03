//! A rule's `run` and `script`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use hookwright_shell::{FileKind, resolve};

use super::firing::Acting;
use crate::placeholders::{self, Placeholder, Script};
use crate::{Action, Decision, Event, Fact, Job, JobResult, secrets};

const TIMEOUT: u64 = 30;
const STOP_TIMEOUT: u64 = 300;

/// How much of a failed command's output is quoted.
const QUOTED_LINES: usize = 40;
const QUOTED_BYTES: usize = 4000;

/// What became of all the runs of one rule.
pub enum Ran {
    /// With everything that they printed.
    Well(String),
    /// With a sentence that says so, and the end of the output.
    Failed(String),
    Broken(String),
    /// There was no path to run it on.
    Skipped,
}

impl Acting<'_> {
    /// One job per file for `{path}`, else one.
    pub fn jobs(&self, template: &str) -> Vec<Job> {
        let cwd =
            resolve(self.scene.world.root(), self.rule.cwd.as_deref().unwrap_or(".").as_ref());
        let exists = |path: &&PathBuf| self.scene.world.kind(path) != Some(FileKind::Missing);
        let paths = || self.hit.evidence.paths.iter();
        let files: Vec<_> = paths().filter(exists).map(|path| argument(path, &cwd)).collect();
        if files.is_empty() && placeholders::uses(template, Placeholder::Files) {
            return Vec::new();
        }
        let job = |path: Option<&PathBuf>| {
            let Script { text, args, env } =
                Script::new(template, &files, |placeholder| match path {
                    Some(path) if placeholder == Placeholder::Path => argument(path, &cwd),
                    _ => self.value(placeholder),
                });
            Job {
                rule: self.rule.id.clone(),
                script: text,
                args,
                env,
                cwd: cwd.clone(),
                timeout: self.timeout(),
            }
        };
        if placeholders::uses(template, Placeholder::Path) {
            paths()
                .filter(|path| !self.is_gone(path) || exists(path))
                .map(|path| job(Some(path)))
                .collect()
        } else {
            vec![job(None)]
        }
    }

    fn is_gone(&self, path: &Path) -> bool {
        match self.scene.action.event {
            Event::PreToolUse => false,
            Event::PostToolUse => {
                self.scene.accesses().any(|it| it.kind.deletes() && it.path == path)
            }
            _ => true,
        }
    }

    fn timeout(&self) -> Duration {
        let usual = if self.scene.action.event.is_stop() { STOP_TIMEOUT } else { TIMEOUT };
        Duration::from_secs(self.rule.timeout.unwrap_or(usual))
    }

    pub fn run(&self, template: &str) -> Fact<Ran> {
        let jobs = self.jobs(template);
        let (mut printed, mut complaints) = (String::new(), None::<String>);
        for job in &jobs {
            match self.scene.world.run(job)? {
                JobResult::Finished { success: true, output } => printed += &output,
                JobResult::Finished { output, .. } => {
                    *complaints.get_or_insert_default() += &output
                }
                JobResult::Broken(error) => {
                    return Ok(Ran::Broken(format!("`{}` {error}", self.fill(template))));
                }
            }
        }
        Ok(match complaints {
            Some(output) => Ran::Failed(failure(&self.fill(template), &secrets::mask(&output))),
            None if jobs.is_empty() => Ran::Skipped,
            None => Ran::Well(secrets::mask(printed.trim_end()).into_owned()),
        })
    }

    /// The script's answer, or why there is none.
    pub fn run_script(&self, template: &str) -> Fact<Result<Decision, String>> {
        let Some(job) = self.jobs(template).into_iter().next() else {
            return Ok(Ok(Decision::default()));
        };
        let ask = |tool| {
            let answer =
                self.scene.world.run_script(&job, &Action { tool, ..self.scene.action.clone() })?;
            Ok(answer.map_err(|error| format!("`{template}` {error}")))
        };
        let Some(calls) = self.scene.patch_as_calls() else { return ask(self.scene.call.cloned()) };
        // A rewrite of one part could not be put back into the patch.
        let mut all = Decision::default();
        for call in calls {
            let answer = match ask(Some(call))? {
                Ok(answer) => answer,
                broken => return Ok(broken),
            };
            answer.objection.iter().for_each(|it| all.object(it.refusal, &it.reason));
            all.context.extend(answer.context);
            all.warnings.extend(answer.warnings);
        }
        Ok(Ok(all))
    }
}

/// `path` from `cwd` where it is inside, and never looking like an option.
fn argument(path: &Path, cwd: &Path) -> String {
    match path.strip_prefix(cwd).unwrap_or(path).to_string_lossy() {
        relative if relative.is_empty() || relative.starts_with('-') => format!("./{relative}"),
        other => other.into_owned(),
    }
}

fn failure(command: &str, output: &str) -> String {
    let output = output.trim_end();
    let by_lines = output.rmatch_indices('\n').nth(QUOTED_LINES - 1).map_or(0, |(at, _)| at + 1);
    let start = by_lines.max(output.ceil_char_boundary(output.len().saturating_sub(QUOTED_BYTES)));
    match start {
        _ if output.is_empty() => format!("`{command}` failed."),
        0 => format!("`{command}` failed:\n{output}"),
        _ => format!("`{command}` failed. The end of its output:\n{}", &output[start..]),
    }
}
