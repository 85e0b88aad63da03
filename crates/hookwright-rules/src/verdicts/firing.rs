//! A rule whose conditions hold, and the texts that it makes of them.

use crate::conditions::Hit;
use crate::placeholders::{self, Placeholder};
use crate::scene::{Scene, TextSource};
use crate::{Firing, Refusal, Rule, secrets};

/// Paths or losses that a message names before it says "and 3 more".
const MAX_NAMED: usize = 3;
/// Characters of a command or field that a message quotes.
const MAX_QUOTED: usize = 2000;

pub struct Acting<'a> {
    pub rule: &'a Rule,
    pub scene: Scene<'a>,
    pub hit: Hit,
}

impl Acting<'_> {
    pub fn firing(&self, refusal: Option<Refusal>, message: Option<String>) -> Firing {
        let Rule { id, verdict, .. } = self.rule;
        Firing {
            rule: id.clone(),
            verdict: *verdict,
            refusal,
            message,
            evidence: self.hit.evidence.clone(),
        }
    }

    /// `message`, filled in.
    pub fn own_message(&self) -> Option<String> {
        self.rule.message.as_deref().map(|template| self.fill(template))
    }

    /// `message`, or else `why`.
    pub fn message(&self) -> Option<String> {
        self.own_message().or_else(|| Some(self.rule.why.clone()).filter(|why| !why.is_empty()))
    }

    pub fn fill(&self, template: &str) -> String {
        placeholders::fill(template.trim(), |placeholder, _| {
            let value = self.value(placeholder);
            let masked = secrets::mask(&value);
            match masked.char_indices().nth(MAX_QUOTED) {
                Some((end, _)) => format!("{}…", &masked[..end]),
                None => masked.into_owned(),
            }
        })
    }

    pub fn value(&self, placeholder: Placeholder<'_>) -> String {
        let evidence = &self.hit.evidence;
        match placeholder {
            Placeholder::Path | Placeholder::Files => {
                some_of(&evidence.paths, |path| self.scene.show(path))
            }
            Placeholder::Loss => some_of(&evidence.losses, |loss| loss.what.clone()),
            Placeholder::Command => self.scene.command_line().unwrap_or_default().to_owned(),
            Placeholder::Event(field) => {
                self.scene.texts(&TextSource::Event(field.to_owned()), &[]).join(" ")
            }
        }
    }
}

fn some_of<T>(items: &[T], show: impl Fn(&T) -> String) -> String {
    let named = items.iter().take(MAX_NAMED).map(show).collect::<Vec<_>>().join(", ");
    match items.len().saturating_sub(MAX_NAMED) {
        0 => named,
        more => format!("{named} and {more} more"),
    }
}
