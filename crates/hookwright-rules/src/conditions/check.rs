//! What each condition means.

use std::path::PathBuf;

use hookwright_shell::{Access, AccessKind, FileKind, GitCall};

use super::reveal::reveals;
use super::subject::{Focus, Kinds, Subject};
use crate::patterns::{CommandPattern, PathPatterns, TextPattern, name_matches};
use crate::scene::{Scene, TextSource};
use crate::{Destruction, Evidence, Fact, Unknown, secrets};

#[derive(Debug)]
pub enum Check {
    Tool(Vec<String>),
    Agent(Vec<String>),
    Failed,
    PromptUnder(u64),
    Runs(Vec<CommandPattern>),
    Evaluates(Vec<CommandPattern>),
    Background,
    Within,
    /// With `sibling`, it speaks of the command's other paths: what `cp` reads, not what it writes.
    Path {
        kinds: Kinds,
        patterns: PathPatterns,
        sibling: bool,
    },
    Exists,
    Holds(Vec<TextPattern>),
    Marker(Vec<String>),
    Branch(Vec<String>),
    Text(TextSource, Vec<TextPattern>),
    Secrets,
    /// With `by_shell`, a plain `cat` counts as well as the Read tool.
    LinesOver {
        limit: u64,
        by_shell: bool,
    },
    ContextOver(u64),
    Tracked,
    Reveals,
    Pushes(Vec<String>),
    Changed {
        wanted: PathPatterns,
        excused: PathPatterns,
    },
    LosesWork,
}

impl Check {
    pub fn is_per_subject(&self) -> bool {
        match self {
            Self::Text(source, _) => matches!(source, TextSource::Content | TextSource::Received),
            Self::Tool(_)
            | Self::Agent(_)
            | Self::Failed
            | Self::PromptUnder(_)
            | Self::Marker(_)
            | Self::ContextOver(_) => false,
            _ => true,
        }
    }
}

pub struct Facts<'a> {
    pub scene: &'a Scene<'a>,
    pub markers: &'a dyn Fn(&[String]) -> bool,
}

impl Facts<'_> {
    pub fn holds(
        &self,
        check: &Check,
        subject: &Subject<'_>,
        evidence: &mut Evidence,
    ) -> Fact<bool> {
        let Scene { action, call, world, .. } = self.scene;
        let mut paths = subject.accesses().iter().map(|access| &access.path);
        Ok(match check {
            Check::Tool(globs) => self.scene.tool_matches(globs),
            Check::Agent(globs) => name_matches(globs, action.agent),
            Check::Failed => call.and_then(|call| call.result.as_ref()).is_some_and(|it| it.failed),
            Check::PromptUnder(limit) => {
                action.prompt.as_ref().is_some_and(|it| (it.chars().count() as u64) < *limit)
            }
            Check::Runs(patterns) => runs(patterns, subject.step, evidence),
            Check::Evaluates(patterns) => self.evaluates(patterns, subject, evidence),
            Check::Background => {
                subject.step.background
                    || call.is_some_and(|it| it.input["run_in_background"] == true)
            }
            Check::Within => matches!(subject.focus, Focus::Path { within: true, .. }),
            Check::Path { kinds, patterns, sibling } => {
                let accesses = if *sibling { &subject.step.accesses } else { subject.accesses() };
                let matches = |it: &Access| self.scene.access_matches(patterns, it);
                accesses.iter().filter(|access| kinds.include(access.kind)).any(matches)
            }
            Check::Exists => {
                any(&mut paths, |path| Ok(world.kind(path).ok_or(Unknown)? != FileKind::Missing))?
            }
            Check::Holds(patterns) => any(&mut paths, |path| {
                Ok(world.read(path)?.is_ok_and(|text| patterns.iter().any(|it| it.matches(&text))))
            })?,
            Check::Marker(globs) => (self.markers)(globs),
            Check::Branch(globs) => {
                self.branch(subject)?.is_some_and(|it| name_matches(globs, &it))
            }
            Check::Text(source, patterns) => {
                self.any_text(source, subject, |text| patterns.iter().any(|it| it.matches(text)))
            }
            Check::Secrets => {
                [TextSource::Content, TextSource::Prompt, TextSource::Output].iter().any(|source| {
                    self.any_text(source, subject, |text| !secrets::find(text).is_empty())
                })
            }
            Check::LinesOver { limit, by_shell } => self.lines_over(*limit, *by_shell, subject)?,
            Check::ContextOver(limit) => world.context_tokens()? > *limit,
            Check::Tracked => any(&mut paths, |path| world.git_would_track(path))?,
            Check::Reveals => {
                let read = subject.accesses().iter().find(|access| access.kind.reads());
                reveals(self.scene, subject.index, read)?
            }
            Check::Pushes(globs) => self.pushes(globs, subject, evidence)?,
            Check::Changed { wanted, excused } => {
                let matches =
                    |patterns, path: &PathBuf| self.scene.path_matches(patterns, path, false);
                let mut changed = world.changed()?;
                changed.retain(|path| matches(wanted, path) && !matches(excused, path));
                evidence.paths.extend_from_slice(&changed);
                !changed.is_empty()
            }
            Check::LosesWork => self.loses_work(subject, evidence)?,
        })
    }

    fn any_text(
        &self,
        source: &TextSource,
        subject: &Subject<'_>,
        test: impl Fn(&str) -> bool,
    ) -> bool {
        match source {
            TextSource::Content => {
                subject.accesses().iter().filter_map(|it| it.content.as_deref()).any(test)
            }
            _ => self
                .scene
                .texts(source, std::slice::from_ref(subject.step))
                .iter()
                .any(|it| test(it)),
        }
    }

    fn evaluates(
        &self,
        patterns: &[CommandPattern],
        subject: &Subject<'_>,
        evidence: &mut Evidence,
    ) -> bool {
        let mut sources =
            subject.step.evaluates.iter().filter_map(|&at| self.scene.steps().get(at));
        let holds = sources.any(|source| runs(patterns, source, evidence));
        evidence.spans.extend(subject.step.words.first().map(|program| program.span.clone()));
        holds
    }

    fn branch(&self, subject: &Subject<'_>) -> Fact<Option<String>> {
        let git_folder = GitCall::of(subject.step).and_then(|git| git.cwd);
        let folder = git_folder.as_ref().or(subject.step.cwd.as_ref());
        let folder = folder.unwrap_or(&self.scene.action.cwd);
        match self.scene.branch_changes().before(subject.index, folder) {
            Some(branch) => Ok(Some(branch.to_owned())),
            None => self.scene.world.branch(folder),
        }
    }

    fn lines_over(&self, limit: u64, by_shell: bool, subject: &Subject<'_>) -> Fact<bool> {
        let Some(call) = self.scene.call else { return Ok(false) };
        let step = subject.step;
        let is_unbounded = if call.name == "Read" {
            call.input["limit"].is_null() && call.input["pages"].is_null()
        } else {
            let is_shown = !step.piped && step.accesses.iter().all(|access| access.kind.reads());
            by_shell && step.program() == "cat" && is_shown
        };
        let skipped = call.input["offset"].as_u64().unwrap_or(1).saturating_sub(1);
        let mut reads =
            subject.accesses().iter().filter(|it| is_unbounded && it.kind == AccessKind::Read);
        any(&mut reads, |read| {
            Ok(self.scene.world.lines(&read.path)?.saturating_sub(skipped) > limit)
        })
    }

    fn pushes(
        &self,
        globs: &[String],
        subject: &Subject<'_>,
        evidence: &mut Evidence,
    ) -> Fact<bool> {
        let Some(git) = GitCall::of(subject.step).filter(|git| git.subcommand.text == "push")
        else {
            return Ok(false);
        };
        evidence.spans.push(git.subcommand.span.clone());
        let branches = self.scene.world.pushed_branches(self.scene.commands(), subject.index)?;
        Ok(branches.iter().any(|branch| name_matches(globs, branch)))
    }

    fn loses_work(&self, subject: &Subject<'_>, evidence: &mut Evidence) -> Fact<bool> {
        let is_git =
            !matches!(subject.focus, Focus::Path { .. }) && subject.step.program() == "git";
        // `$DIR/src` is no likelier to be this project's than any other folder's.
        let is_guess = |access: &Access| {
            let starts_unknown = |it: &Access| it.span == access.span && it.path.is_relative();
            access.path.parent().is_some() && subject.step.unresolved.iter().any(starts_unknown)
        };
        let destroying = subject.accesses().iter().filter(|it| it.kind.destroys() && !is_guess(it));
        let mut risks = is_git.then_some(None).into_iter().chain(destroying.map(Some));
        any(&mut risks, |access| {
            let destruction =
                Destruction { line: self.scene.commands(), index: subject.index, access };
            let Some(loss) = self.scene.world.loss(&destruction)? else { return Ok(false) };
            if let Some(access) = access {
                evidence.paths.push(access.path.clone());
                evidence.spans.push(access.span.clone());
            }
            evidence.losses.push(loss);
            Ok(true)
        })
    }
}

fn runs(
    patterns: &[CommandPattern],
    command: &hookwright_shell::Command,
    evidence: &mut Evidence,
) -> bool {
    let words = patterns.iter().find_map(|pattern| pattern.find(command));
    evidence.spans.extend(words.iter().flatten().map(|word| word.span.clone()));
    words.is_some()
}

/// Unknown only if no item is known to hold.
fn any<T>(items: impl Iterator<Item = T>, mut holds: impl FnMut(T) -> Fact<bool>) -> Fact<bool> {
    let mut outcome = Ok(false);
    for item in items {
        match holds(item) {
            Ok(true) => return Ok(true),
            Ok(false) => {}
            Err(Unknown) => outcome = Err(Unknown),
        }
    }
    outcome
}
