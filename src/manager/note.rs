//! A finding, ready to show.

use serde::Serialize;

use crate::doctor::{Code, Finding, Severity};
use crate::places::Places;

#[derive(Debug, Clone, Serialize)]
pub struct Note {
    pub code: Code,
    pub severity: Severity,
    /// `FILE:LINE`.
    pub place: String,
    pub message: String,
    pub fix: String,
}

impl Note {
    pub(super) fn new(places: &Places, finding: &Finding) -> Self {
        Self {
            code: finding.code,
            severity: finding.severity,
            place: format!("{}:{}", places.show(&finding.file), finding.line),
            message: finding.message.clone(),
            fix: finding.fix.clone(),
        }
    }

    /// Labels and texts, as [`Row::facts`](super::Row::facts) has them.
    pub fn facts(&self) -> [(String, String); 2] {
        let label = format!("{:?}", self.severity);
        [(label, format!("{} ({})", self.message, self.place)), ("Fix".into(), self.fix.clone())]
    }
}
