//! Commands that cannot start, here or in some circumstances.

use std::path::Path;

use super::nearest;
use crate::agents::Agent;
use crate::discovery::children;
use crate::doctor::hook::Hook;
use crate::doctor::protocol::{self, Moment};
use crate::doctor::script::{Act, Condition, Fate, Spot, Step, Stumble};
use crate::doctor::{Code, Finding, Repair, Severity, among, mentions};

const NOT_FOUND: i64 = 127;
const NOT_EXECUTABLE: i64 = 126;

pub fn check(hook: &Hook<'_>) -> Vec<Finding> {
    let mut findings: Vec<Finding> = Vec::new();
    for step in &hook.trace.steps {
        let Act::Stumble(stumble, fate) = &step.act else { continue };
        let finding = Start { hook, step, fate: *fate }.finding(stumble);
        let is_new = |new: &Finding| {
            !findings
                .iter()
                .any(|it| (it.code, &it.file, &it.fix) == (new.code, &new.file, &new.fix))
        };
        findings.extend(finding.filter(is_new));
    }
    findings
}

struct Start<'a> {
    hook: &'a Hook<'a>,
    step: &'a Step,
    fate: Fate,
}

impl Start<'_> {
    fn at(&self, code: Code) -> Finding {
        self.hook.finding_at(code, &self.step.at)
    }

    fn in_script(&self, code: Code, script: &Path) -> Finding {
        Finding::new(code, script, 1).about(self.hook.entry)
    }

    fn show(&self, path: &Path) -> String {
        self.hook.places.show(path)
    }

    /// What the person sees when the command ends with `code`.
    fn outcome(&self, code: i64) -> String {
        let code = match self.fate {
            Fate::Kept => code,
            Fate::Becomes(code) => code,
            Fate::Swallowed | Fate::Detached | Fate::Examined => 0,
        };
        let locked = match self.hook.moment {
            Moment::BeforeTool => "every matching call is blocked",
            Moment::Prompt => "every prompt is blocked",
            Moment::Stop => "the agent is sent back at the end of every turn",
            _ => return "The hook does nothing.".into(),
        };
        match self.hook.blocks_with(code) {
            true => format!("That locks the session: {locked}."),
            false => format!("That fails open: {}.", self.hook.moment.unblocked()),
        }
    }

    fn finding(&self, stumble: &Stumble) -> Option<Finding> {
        Some(match stumble {
            Stumble::MissingProgram(name) => self.missing_program(name)?,
            Stumble::MissingScript { path, interpreter } => self.missing_script(path, interpreter.as_deref()),
            Stumble::MissingInterpreter { script, interpreter } => self.in_script(Code::MissingProgram, script)
                .says(format!("Its #! line names `{interpreter}`, which is not installed. {}", self.outcome(NOT_FOUND)))
                .fix("Install it, or correct the #! line."),
            Stumble::NotExecutable(script) => self.in_script(Code::NotExecutable, script)
                .says(format!("It is started directly but has no run bit. {}", self.outcome(NOT_EXECUTABLE)))
                .fix(format!("chmod +x {}", self.show(script)))
                .repair(Repair::MakeExecutable),
            Stumble::CarriageReturns(script) => self.in_script(Code::CarriageReturns, script)
                .says(format!("It has Windows line endings, so it cannot start. {}", self.outcome(NOT_FOUND)))
                .fix("Save it with LF line endings, and keep them with `eol=lf` in .gitattributes.")
                .repair(Repair::UnixLineEnds),
            Stumble::NoShebang(script) => self.in_script(Code::MissingProgram, script)
.says("It does not start with `#!`, so the shell reads it as shell code, and it fails.")
.fix("Make a #! line its very first bytes, with no byte-order mark, or name the interpreter in the command."),
Stumble::Relative { word, path } => self.relative(word, path),
            Stumble::Unquoted { word, variable, splits_here } => self.unquoted(word, variable, *splits_here)?,
            Stumble::UnsetInPath(name) => self.unset(name)?,
            Stumble::Unexpanded(path) => self
                .at(Code::WrongPathVariable)
                .says(format!("Nothing expands `{path}` here, so it is not found. {}", self.outcome(NOT_FOUND)))
                .fix(match self.hook.entry.handler.args() {
                    Some(_) => "With `args` there is no shell: use ${CLAUDE_PROJECT_DIR} or an absolute path.",
                    None => "Use double quotes, and $HOME in place of ~.",
                }),
            Stumble::Bashism(what) => self
                .at(Code::ShellSyntax)
                .says(format!("This uses bash's `{what}`, but runs under /bin/sh, which is dash here. \
                     The hook fails at this point."))
                .fix(match self.step.at.file {
                    Some(_) => "Start the script with bash: `#!/usr/bin/env bash`, and no `sh` in the command.",
                    None => "Move the code to a bash script, or wrap it in `bash -c`.",
                }),
            Stumble::Syntax => self
                .at(Code::ShellSyntax)
                .says(format!("The shell cannot parse the command that starts here. {}", self.outcome(2)))
                .fix("Correct the syntax. Look for a quote or a block that is not closed."),
            Stumble::NotImported(module) => self
                .at(Code::Crash)
                .says(format!("`{module}` is used but never imported, so the script crashes here. {}", self.outcome(1)))
                .fix(format!("Add `import {module}`.")),
        })
    }

    /// A program that only some runs need is worth a note at most.
    fn severity(&self, is_vital: bool) -> Severity {
        let is_optional = self.step.stands_in(|it| it != Condition::Routine);
        if is_vital && !is_optional { Severity::Error } else { Severity::Note }
    }

    fn missing_program(&self, name: &str) -> Option<Finding> {
        let in_command = self.step.at.file.is_none();
        let is_reader = name == "jq" || name.starts_with("python") || name == "node";
        let mut earlier =
            self.hook.trace.steps.iter().take_while(|it| !std::ptr::eq(*it, self.step));
        let may_have_left = earlier.any(|it| matches!(it.act, Act::Exit(..)));
        let is_vital = match self.fate {
            Fate::Kept | Fate::Becomes(_) => {
                in_command || is_reader || self.hook.moment.is_gate() || !may_have_left
            }
            Fate::Examined => {
                is_reader
                    || self.hook.moment == Moment::BeforeTool && (in_command || !may_have_left)
            }
            _ => {
                is_reader
                    || in_command
                        && self.hook.moment == Moment::BeforeTool
                        && self.fate != Fate::Detached
            }
        };
        let (message, fix) = match name.contains(' ') {
            true => (
                format!("With `args`, `command` is the program alone, and `{name}` is none."),
                "Move its other words to `args`.",
            ),
            false => {
                (format!("`{name}` is not on the PATH."), "Install it, or give its full path.")
            }
        };
        let severity = self.severity(is_vital);
        let outcome = if severity == Severity::Error {
            self.outcome(NOT_FOUND)
        } else {
            "This step fails when it is reached.".into()
        };
        Some(
            self.at(Code::MissingProgram)
                .says(format!("{message} {outcome}"))
                .fix(fix)
                .severity(severity),
        )
    }

    fn missing_script(&self, path: &Path, interpreter: Option<&str>) -> Finding {
        let code = match interpreter {
            Some(name) if name.starts_with("python") || among("sh dash uv", name) => 2,
            Some("bash") | None => NOT_FOUND,
            Some(_) => 1,
        };
        let beside = children(path.parent().unwrap_or(path));
        let names = beside.iter().filter_map(|it| it.file_name()?.to_str());
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_written = |it: &&str| self.hook.trace.text.contains(it);
        if let Some(whole) =
            names.clone().filter(is_written).find(|it| it.starts_with(&format!("{name} ")))
        {
            let message = format!(
                "The shell splits the path at the space in `{whole}`. {}",
                self.outcome(code)
            );
            return self
                .at(Code::UnquotedPath)
                .says(message)
                .fix("Put the whole path in double quotes.");
        }
        let alike = nearest(&name, names);
        let fix = alike
            .map_or("Restore it, correct the path, or remove the hook.".into(), |name| {
                format!("Correct the path: there is a {name} in that folder.")
            });
        let is_tool = path
            .components()
            .any(|part| among("node_modules .venv venv", &part.as_os_str().to_string_lossy()));
        self.at(Code::MissingScript)
            .says(format!("{} does not exist. {}", self.show(path), self.outcome(code)))
            .fix(if is_tool { "Install the project's dependencies.".into() } else { fix })
            .severity(self.severity(self.step.at.file.is_none() || !is_tool))
    }

    fn project_folder(&self) -> String {
        let variable = protocol::project_variables(self.hook.agent).first();
        variable
            .map_or("\"$(git rev-parse --show-toplevel)\"".into(), |name| format!("\"${name}\""))
    }

    fn relative(&self, word: &str, path: &str) -> Finding {
        let path = shlex::try_quote(path.trim_start_matches("./")).unwrap_or_default();
        let anchored = match self.hook.entry.handler.args() {
            Some(_) => format!("${{CLAUDE_PROJECT_DIR}}/{word}"),
            None => format!("{}/{path}", self.project_folder()),
        };
        let when = match self.hook.agent {
            Agent::Codex => "when Codex is started in another folder",
            _ => "once the agent has changed folder",
        };
        let repair = self.hook.rewording(&self.step.at, word, anchored.clone());
        self.at(Code::RelativePath)
            .says(format!("{word} is a relative path, so it is not found {when}."))
            .fix(format!("Write {anchored}."))
            .repair(repair.filter(|_| self.hook.is_claude()))
            .warning()
    }

    fn unquoted(&self, word: &str, variable: &str, splits_here: bool) -> Option<Finding> {
        let Spot { file, .. } = &self.step.at;
        // Gemini CLI pastes its variables into the command already quoted.
        let is_pasted = self.hook.agent == Agent::Gemini && file.is_none() && variable != "HOME";
        // A project is cloned to other people's folders, and a home or a plugin is not.
        let travels = variable.ends_with("PROJECT_DIR") && file.is_none();
        if is_pasted || !(splits_here || travels) {
            return None;
        }
        let spelt =
            if word.contains("${") { format!("${{{variable}}}") } else { format!("${variable}") };
        let quoted = word.replacen(&spelt, &format!("\"{spelt}\""), 1);
        let (when, severity) = match splits_here {
            true => ("Its value has a space, so", Severity::Error),
            false => ("In a folder whose path has a space,", Severity::Warning),
        };
        let finding =
            self.at(Code::UnquotedPath).severity(severity).fix(format!("Write {quoted}."));
        let finding = finding.says(format!(
            "${variable} is not in quotes. {when} the shell splits it and the hook cannot start."
        ));
        Some(finding.repair(
            self.hook.rewording(&self.step.at, word, quoted.clone()).filter(|_| quoted != word),
        ))
    }

    fn unset(&self, name: &str) -> Option<Finding> {
        let seems_agents =
            mentions(name, "claude|plugin|gemini|codex|copilot|cursor|project|workspace|skill");
        let is_persons = std::env::var_os(name).is_some() && !name.starts_with("CLAUDE_P");
        if !seems_agents || is_persons || name != name.to_uppercase() && self.step.at.file.is_some()
        {
            return None;
        }
        let in_plugin = self.hook.entry.source.plugin_root.is_some() && self.hook.is_claude();
        let means_plugin = in_plugin && name.contains("PLUGIN");
        let right =
            if means_plugin { "\"${CLAUDE_PLUGIN_ROOT}\"".into() } else { self.project_folder() };
        let repair = self.hook.rewording(&self.step.at, name, "CLAUDE_PLUGIN_ROOT".into());
        Some(
            self.at(Code::WrongPathVariable)
                .says(format!(
                    "{} does not set ${name} for this hook, so the path is wrong. {}",
                    self.hook.reader(),
                    self.outcome(NOT_FOUND)
                ))
                .fix(format!("Start the path with {right}."))
                .repair(repair.filter(|_| means_plugin))
                .severity(self.severity(true)),
        )
    }
}
