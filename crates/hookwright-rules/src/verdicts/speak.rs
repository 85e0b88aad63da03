//! The verdicts that never block: `injects`, `observes`, `warns`, `nudges` and `arms`.

use hookwright_shell::resolve;

use super::firing::Acting;
use super::jobs::Ran;
use super::{Judge, signed};
use crate::{Decision, Effect, Event, Fact, Memory, Objection, Verdict, secrets};

impl Judge<'_> {
    pub(super) fn speak(&mut self, acting: &Acting<'_>) -> Fact<()> {
        let rule = acting.rule;
        match (rule.verdict, &rule.script) {
            (Verdict::Observes, Some(script)) if rule.detached => self.detach(acting, script),
            (_, Some(script)) => match acting.run_script(script)? {
                Ok(answer) => {
                    if let Some(objection) = self.relay(acting, answer) {
                        self.tell(acting, objection.reason);
                    }
                }
                Err(error) => self.broken(acting, &error, false),
            },
            (Verdict::Injects, _) => self.inject(acting)?,
            (Verdict::Observes, _) => self.observe(acting)?,
            (Verdict::Arms, _) => {
                if let Some(marker) = &rule.marker {
                    self.session.remember(Memory::Marker(marker.clone()));
                }
                self.record(acting, None, None);
            }
            _ => self.tell(acting, acting.message().unwrap_or_default()),
        }
        Ok(())
    }

    /// To the model where it may be told, else to the person.
    fn tell(&mut self, acting: &Acting<'_>, message: String) {
        let rule = acting.rule;
        if rule.notify {
            self.decision.effects.push(Effect::Notify(message.clone()));
        }
        match rule.verdict != Verdict::Warns && takes_context(self.action.event) {
            true => self.decision.context.push(signed(&rule.id, &message)),
            false => self.decision.warnings.push(signed(&rule.id, &message)),
        }
        self.record(acting, None, Some(message));
    }

    /// Passes on what a script said, and returns its objection for the verdict to weigh.
    pub(super) fn relay(&mut self, acting: &Acting<'_>, answer: Decision) -> Option<Objection> {
        let said = answer.context.iter().chain(&answer.warnings).next().cloned();
        if answer.input.is_some() || answer.output.is_some() {
            let advice =
                "Its script's rewrite was dropped. Only a rule that `rewrites` may change a call.";
            self.decision.warnings.push(signed(&acting.rule.id, advice));
        }
        if takes_context(self.action.event) {
            self.decision.context.extend(answer.context);
        }
        self.decision.warnings.extend(answer.warnings);
        if answer.objection.is_none()
            && (said.is_some() || acting.rule.verdict == Verdict::Observes)
        {
            self.record(acting, None, said);
        }
        answer.objection
    }

    fn inject(&mut self, acting: &Acting<'_>) -> Fact<()> {
        let rule = acting.rule;
        let mut parts = Vec::new();
        if let Some(file) = &rule.file {
            parts.push(match self.world.read(&self.locate(file))? {
                Ok(text) => {
                    Ok(secrets::mask(crate::format::normalise(&text).trim_end()).into_owned())
                }
                Err(error) => Err(format!("{file} cannot be read: {error}")),
            });
        }
        if let Some(run) = &rule.run {
            parts.push(match acting.run(run)? {
                Ran::Well(output) => Ok(output),
                Ran::Skipped => Ok(String::new()),
                Ran::Failed(error) | Ran::Broken(error) => Err(error),
            });
        }
        match parts.into_iter().collect::<Result<Vec<_>, _>>() {
            Err(error) => self.broken(acting, &error, false),
            // The message only introduces what follows it.
            Ok(parts) if !parts.is_empty() && parts.iter().all(String::is_empty) => {}
            Ok(parts) => {
                let text =
                    acting.own_message().into_iter().chain(parts).collect::<Vec<_>>().join("\n");
                self.decision.context.push(text.clone());
                self.record(acting, None, Some(text));
            }
        }
        Ok(())
    }

    fn observe(&mut self, acting: &Acting<'_>) -> Fact<()> {
        let rule = acting.rule;
        if let Some(file) = &rule.log {
            let line = acting.fill(rule.message.as_deref().unwrap_or("{command}"));
            let line = one_line(&secrets::mask_command(&line));
            self.decision.effects.push(Effect::Log { file: self.locate(file), line });
        }
        match &rule.run {
            None => self.record(acting, None, None),
            Some(run) if rule.detached => self.detach(acting, run),
            Some(run) => match acting.run(run)? {
                Ran::Skipped => {}
                Ran::Well(_) => self.record(acting, None, None),
                Ran::Broken(error) => self.broken(acting, &error, false),
                Ran::Failed(failure) => {
                    let parts: Vec<_> = acting.own_message().into_iter().chain([failure]).collect();
                    self.tell(acting, parts.join("\n"));
                }
            },
        }
        Ok(())
    }

    fn detach(&mut self, acting: &Acting<'_>, template: &str) {
        let jobs = acting.jobs(template);
        if !jobs.is_empty() {
            self.decision.effects.extend(jobs.into_iter().map(Effect::Detach));
            self.record(acting, None, None);
        }
    }

    fn locate(&self, file: &str) -> std::path::PathBuf {
        match file.strip_prefix("~/").zip(self.world.variable("HOME")) {
            Some((rest, home)) => resolve(home.as_ref(), rest.as_ref()),
            None => resolve(self.world.root(), file.as_ref()),
        }
    }
}

/// A log is read in a terminal, which would obey control characters.
fn one_line(text: &str) -> String {
    let spell = |c: char| if c.is_control() { c.escape_default().to_string() } else { c.into() };
    text.chars().map(spell).collect()
}

/// On Stop, context would make the agent go on.
fn takes_context(event: Event) -> bool {
    use Event::*;
    matches!(event, SessionStart | UserPromptSubmit | PreToolUse | PostToolUse | SubagentStart)
}
