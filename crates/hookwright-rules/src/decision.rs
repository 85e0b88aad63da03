//! What the rules say about one action.

use std::ops::Range;
use std::path::PathBuf;

use serde::Serialize;
use serde_json::Value;

use crate::{Job, Loss, Verdict};

/// The answer to one action. The default is silence, which approves nothing.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Decision {
    pub objection: Option<Objection>,
    /// The whole rewritten input, by Claude Code's field names.
    pub input: Option<Value>,
    /// The result with its credentials masked, in the shape that it came in.
    pub output: Option<Value>,
    /// Text for the model.
    pub context: Vec<String>,
    /// Text for the person.
    pub warnings: Vec<String>,
    /// The rules that acted, in order.
    pub fired: Vec<Firing>,
    /// The rules whose outcome hangs on a fact that the world does not hold.
    pub unknown: Vec<String>,
    /// For the caller to apply, or not.
    pub effects: Vec<Effect>,
}

impl Decision {
    pub fn is_denied(&self) -> bool {
        self.objection.as_ref().is_some_and(|objection| objection.refusal == Refusal::Deny)
    }

    /// The strictest objection wins, and the reasons of equally strict ones add up.
    pub fn object(&mut self, refusal: Refusal, reason: &str) {
        match &mut self.objection {
            Some(objection) if objection.refusal > refusal => {}
            Some(objection) if objection.refusal == refusal => {
                objection.reason.extend(["\n", reason])
            }
            objection => *objection = Some(Objection { refusal, reason: reason.to_owned() }),
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Objection {
    pub refusal: Refusal,
    pub reason: String,
}

/// Ordered by strictness.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Refusal {
    Ask,
    Deny,
}

/// One rule that acted.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Firing {
    pub rule: String,
    pub verdict: Verdict,
    pub refusal: Option<Refusal>,
    /// What it said, to the model or the person.
    pub message: Option<String>,
    pub evidence: Evidence,
}

/// What made a rule's conditions hold.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Evidence {
    /// The offending bytes of the shell command.
    pub spans: Vec<Range<usize>>,
    /// Absolute.
    pub paths: Vec<PathBuf>,
    pub losses: Vec<Loss>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Effect {
    /// Store this in the session, for [`crate::World::recall`].
    Remember(crate::Memory),
    /// Start this command and do not wait for it.
    Detach(Job),
    /// Show this on the desktop.
    Notify(String),
    /// Append a line to a log file.
    Log { file: PathBuf, line: String },
}
