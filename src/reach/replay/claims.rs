//! Resumed and copied sessions repeat moments. Only the first copy to be claimed counts.

use std::collections::HashSet;

use jiff::Timestamp;

use crate::history::{Moment, Occurrence, Outcome};

#[derive(Default)]
pub struct Claims {
    seen: HashSet<u64>,
    pub repeated: u64,
    pub span: Option<(Timestamp, Timestamp)>,
}

/// What counts of one moment.
#[derive(Clone, Copy, Default)]
pub struct Claim {
    pub moment: bool,
    /// It is claimed by itself, since a copy may end between a call and its result.
    pub result: bool,
}

impl Claims {
    /// Nothing before `since` counts.
    pub fn claim_all(&mut self, moments: &[Moment], since: Option<Timestamp>) -> Vec<Claim> {
        let claim = |it: &Moment| if since <= it.time { self.claim(it) } else { Claim::default() };
        moments.iter().map(claim).collect()
    }

    fn claim(&mut self, Moment { key, time, occurrence, .. }: &Moment) -> Claim {
        if let Some(time) = *time {
            let (first, last) = self.span.unwrap_or((time, time));
            self.span = Some((first.min(time), last.max(time)));
        }
        let has_result = matches!(occurrence, Occurrence::Call(_, Outcome::Ran(..)));
        Claim { moment: self.is_first(*key), result: has_result && self.is_first(!key) }
    }

    fn is_first(&mut self, key: u64) -> bool {
        let first = self.seen.insert(key);
        self.repeated += u64::from(!first);
        first
    }
}
