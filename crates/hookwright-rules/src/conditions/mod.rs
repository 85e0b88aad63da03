//! Judges a rule's `when` and `unless`, per simple command and per path.

mod check;
mod clues;
mod compile;
mod reveal;
mod subject;
mod trigger;

use std::collections::HashSet;

pub use clues::Clues;
pub use trigger::Trigger;

use self::check::{Check, Facts};
use self::subject::{Selection, Subject};
use crate::scene::Scene;
use crate::{Evidence, Fact, Unknown};

/// The conditions of one rule.
#[derive(Debug)]
pub struct Matcher {
    /// The cheapest first. Each must come out as its `bool` says.
    checks: Vec<(Check, bool)>,
    selection: Selection,
}

/// Where a rule's conditions hold.
#[derive(Debug, Clone, Default)]
pub struct Hit {
    pub evidence: Evidence,
    /// Indexes into [`Scene::steps`].
    pub steps: Vec<usize>,
}

impl Matcher {
    pub fn always_holds(&self) -> bool {
        self.checks.is_empty() && matches!(self.selection, Selection::Commands)
    }

    /// `markers` tells whether a marker that matches is set.
    pub fn find(
        &self,
        scene: &Scene<'_>,
        markers: &dyn Fn(&[String]) -> bool,
    ) -> Fact<Option<Hit>> {
        let facts = Facts { scene, markers };
        let mut shared = vec![None; self.checks.len()];
        let mut hit = Hit::default();
        let mut unknown = false;
        for subject in self.selection.subjects(scene) {
            match self.holds(&facts, &subject, &mut shared) {
                Ok(Some(evidence)) => hit.add(&subject, evidence),
                Ok(None) => {}
                Err(Unknown) => unknown = true,
            }
        }
        match hit.steps.is_empty() {
            true if unknown => Err(Unknown),
            true => Ok(None),
            false => Ok(Some(hit.without_repeats())),
        }
    }

    /// `shared` keeps the outcomes that are the same for every subject.
    fn holds(
        &self,
        facts: &Facts<'_>,
        subject: &Subject<'_>,
        shared: &mut [Option<Fact<bool>>],
    ) -> Fact<Option<Evidence>> {
        let mut evidence = Evidence::default();
        let mut outcome = Ok(());
        for ((check, wanted), shared) in self.checks.iter().zip(shared) {
            let mut ignored = Evidence::default();
            let evidence = if *wanted { &mut evidence } else { &mut ignored };
            let holds = shared.unwrap_or_else(|| facts.holds(check, subject, evidence));
            if !check.is_per_subject() {
                *shared = Some(holds);
            }
            match holds {
                Ok(holds) if holds != *wanted => return Ok(None),
                Ok(_) => {}
                Err(Unknown) => outcome = Err(Unknown),
            }
        }
        outcome.map(|()| Some(evidence))
    }
}

impl Hit {
    fn add(&mut self, subject: &Subject<'_>, evidence: Evidence) {
        self.steps.push(subject.index);
        self.evidence.spans.extend(evidence.spans);
        self.evidence.paths.extend(evidence.paths);
        self.evidence.losses.extend(evidence.losses);
        subject.describe(&mut self.evidence);
    }

    fn without_repeats(mut self) -> Self {
        let Evidence { spans, paths, losses } = &mut self.evidence;
        self.steps.dedup();
        spans.retain(|span| !span.is_empty());
        spans.sort_by_key(|span| (span.start, span.end));
        spans.dedup();
        let mut seen = HashSet::new();
        paths.retain(|path| seen.insert(path.clone()));
        let mut seen = HashSet::new();
        losses.retain(|loss| seen.insert(loss.what.clone()));
        self
    }
}
