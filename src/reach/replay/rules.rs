//! Conditions on what no transcript holds: the environment, and most fields of an event.
//!
//! To `decide` these would be absent, and the rule would pass. So such a rule is judged without
//! them, and where the rest of it holds, its outcome is unknown.

use hookwright_rules::{Decision, Rule, RuleSet, Scene, Verdict, decide_on};

const RECORDED_FIELD: &str = "source";

pub struct Rules {
    set: RuleSet,
    incomplete: Vec<String>,
}

impl Rules {
    pub fn new(rules: &[Rule]) -> Self {
        let mut judged: Vec<_> = rules.iter().map(without_unrecorded).collect();
        let changed = judged.iter().zip(rules.iter()).filter(|(judged, whole)| judged != whole);
        let incomplete = changed.map(|(rule, _)| rule.id.clone()).collect();
        // An observer acts by starting its command, so nothing hangs on how that ends.
        for rule in judged.iter_mut().filter(|rule| rule.verdict == Verdict::Observes) {
            rule.detached = true;
        }
        Self { incomplete, set: RuleSet::new(&judged) }
    }

    pub fn decide(&self, scene: &Scene<'_>) -> Decision {
        let mut decision = decide_on(&self.set, scene);
        let doubtful =
            decision.fired.extract_if(.., |firing| self.incomplete.contains(&firing.rule));
        decision.unknown.extend(doubtful.map(|firing| firing.rule));
        decision
    }
}

fn without_unrecorded(rule: &Rule) -> Rule {
    let mut rule = rule.clone();
    for conditions in [&mut rule.when, &mut rule.unless] {
        conditions.env.clear();
        conditions.event.retain(|field, _| field == RECORDED_FIELD);
    }
    rule
}
