//! Choosing the hooks for an event.

use super::Builder;
use crate::permission::{Call, PermissionRule};
use crate::settings::{Registration, Settings};
use crate::{Answer, Event, EventRules, Hook, HookError, Matcher};

/// A hook whose matcher fits, with its file.
#[derive(Clone)]
pub(super) struct Chosen<'a> {
    pub hook: Hook,
    pub source: &'a str,
}

/// The hooks that an event reaches and that have not been run yet.
pub(super) struct Queue<'a> {
    setup: &'a Builder,
    waiting: std::collections::VecDeque<Chosen<'a>>,
    taken: Vec<Hook>,
}

impl<'a> Queue<'a> {
    /// The queue, and an answer in place of each hook that should have been in it.
    pub fn new(
        setup: &'a Builder,
        settings: &'a Settings,
        event: &Event,
        rules: &EventRules,
    ) -> (Self, Vec<Answer>) {
        let mut queue = Self { setup, waiting: Default::default(), taken: Vec::new() };
        let broken = settings.broken_files.iter().map(|it| Answer::broken(it.clone(), rules));
        let notices = settings.notices.iter().map(|notice| queue.untrusted(notice));
        let mut answers: Vec<_> = broken.chain(notices).collect();
        for registration in settings.registrations.iter().filter(|it| it.event == rules.name) {
            answers.extend(queue.offer(registration, event, rules));
        }
        (queue, answers)
    }

    fn offer(
        &mut self,
        registration: &'a Registration,
        event: &Event,
        rules: &EventRules,
    ) -> Option<Answer> {
        let Registration { matcher, hook, source, trusted, .. } = registration;
        let name = rules.name;
        // Not even its matcher is tried: a regular expression can be made to run for hours.
        if !trusted {
            let notice = format!("Skipped {name} hooks in {source} that are not trusted.");
            return Some(self.untrusted(&notice));
        }
        let fault = match (Matcher::reaches(matcher, event, self.setup.dialect), hook) {
            (Ok(false), _) => return None,
            (Err(error), _) => error.to_string(),
            (_, Err(error @ HookError::Unsupported(_))) => {
                return Some(warning(format!("In {source}, {error}.")));
            }
            (_, Err(error)) => error.to_string(),
            (_, Ok(Hook { condition: Some(rule), .. }))
                if PermissionRule::parse(rule).is_none() =>
            {
                format!("`if` must be one permission rule, and `{rule}` is not")
            }
            (_, Ok(hook)) => {
                self.waiting.push_back(Chosen { hook: hook.clone(), source });
                return None;
            }
        };
        let problem = format!("A {name} hook in {source} is broken: {fault}. Repair that file.");
        Some(Answer::broken(problem, rules))
    }

    fn untrusted(&self, notice: &str) -> Answer {
        warning(format!("{notice} {}", self.setup.trust_hint).trim_end().to_owned())
    }

    /// The next hook whose `if` holds for the event as it now stands, merged with its copies.
    pub fn next(&mut self, event: &Event) -> Option<Chosen<'a>> {
        let dialect = self.setup.dialect;
        let mut chosen = loop {
            let next = self.waiting.pop_front()?;
            let is_new = !self.taken.iter().any(|taken| taken.repeats(&next.hook, dialect));
            if is_new && self.applies(&next.hook, event) {
                break next;
            }
        };
        for Chosen { hook: copy, .. } in &self.waiting {
            if !copy.repeats(&chosen.hook, dialect) || !self.applies(copy, event) {
                continue;
            }
            if dialect.table().last_copy_wins {
                chosen.hook = copy.clone();
            } else {
                chosen.hook.denies_on_failure |= copy.denies_on_failure;
                if chosen.hook.detached && !copy.detached {
                    (chosen.hook.detached, chosen.hook.timeout) = (false, copy.timeout);
                }
            }
        }
        self.taken.push(chosen.hook.clone());
        Some(chosen)
    }

    fn applies(&self, hook: &Hook, event: &Event) -> bool {
        hook.condition.as_deref().and_then(PermissionRule::parse).is_none_or(|rule| {
            Call::of(event, &self.setup.folders).is_some_and(|call| rule.selects(&call))
        })
    }
}

fn warning(text: String) -> Answer {
    Answer { problems: vec![text], ..Answer::default() }
}
