//! The cases of rules, each judged by its rule alone.

use std::collections::{BTreeMap, HashMap};
use std::sync::OnceLock;

use hookwright_rules::format::Given;
use hookwright_rules::{Decision, Rule, RuleSet, Verdict, decide};
use rayon::prelude::*;
use serde_json::Value;

use super::bench::{Bench, scripts_in, with_helpers};
use super::example::Example;
use super::world::{Injected, Staged};
use super::{Check, MUST_FIRE, MUST_PASS, Outcome, Suite, SuiteKind, missing_sides, reaction};
use crate::agents::Agent;
use crate::places::Places;
use crate::rulebook::{Entry, Standing};
use crate::scratch::Scratch;

/// The parts of a `given` that are on disk.
type Layout<'a> = (
    [&'a BTreeMap<String, String>; 2],
    &'a BTreeMap<String, u64>,
    &'a [String],
    &'a Option<String>,
);

/// Judging changes nothing, so all cases with one layout share a project.
type Projects<'a> = HashMap<Layout<'a>, OnceLock<anyhow::Result<Scratch>>>;

pub fn test(entries: &[&Entry], places: &Places) -> Vec<Suite> {
    let subjects: Vec<_> = entries.iter().map(|entry| Subject::new(entry, places)).collect();
    let examples = subjects.iter().flat_map(|subject| &subject.examples);
    let projects: Projects<'_> =
        examples.map(|example| (layout(&example.case.given), OnceLock::new())).collect();
    let plain: Vec<_> = subjects.par_iter().map(|subject| subject.test_plain(&projects)).collect();

    let scripts = entries.iter().filter_map(|entry| entry.rule.script.as_deref());
    let scripts = scripts.flat_map(|script| scripts_in(script, places)).map(with_helpers);
    let mut bench = Bench::new(places, scripts.collect());
    let suite = |(subject, checks): (&Subject<'_>, Option<_>)| {
        subject.suite(checks.unwrap_or_else(|| subject.test_script(&mut bench)))
    };
    subjects.iter().zip(plain).map(suite).collect()
}

fn layout(given: &Given) -> Layout<'_> {
    ([&given.files, &given.committed], &given.lines, &given.git, &given.branch)
}

struct Subject<'a> {
    entry: &'a Entry,
    places: &'a Places,
    rules: RuleSet,
    examples: Vec<Example>,
}

impl<'a> Subject<'a> {
    fn new(entry: &'a Entry, places: &'a Places) -> Self {
        let Rule { must_fire, must_pass, given, on, .. } = &entry.rule;
        let examples = Example::all([(MUST_FIRE, must_fire), (MUST_PASS, must_pass)], given, on);
        Self { entry, places, rules: RuleSet::new([&entry.rule]), examples }
    }

    /// `None` for a rule with a `script`.
    fn test_plain<'p>(&'p self, projects: &Projects<'p>) -> Option<Vec<Check>> {
        let checks = self.examples.par_iter().map(|example| self.test_in(projects, example));
        self.entry.rule.script.is_none().then(|| checks.collect())
    }

    fn suite(&self, mut checks: Vec<Check>) -> Suite {
        let Entry { rule, file, .. } = self.entry;
        if rule.verdict == Verdict::Refuses {
            checks.extend(missing_sides(&rule.must_fire, &rule.must_pass));
        }
        let file = file.as_ref().map(|file| self.places.show(file));
        Suite { id: rule.id.clone(), kind: SuiteKind::Rule, file, line: rule.line, checks }
    }

    fn test_in<'p>(&self, projects: &Projects<'p>, example: &'p Example) -> Check {
        let given = &example.case.given;
        Check::of(example, || match projects[&layout(given)].get_or_init(|| Scratch::new(given)) {
            Ok(scratch) => self.judge(example, scratch),
            Err(error) => anyhow::bail!("{error:#}"),
        })
    }

    fn test_script(&self, bench: &mut Bench<'_>) -> Vec<Check> {
        let mut test = |example: &Example| match self.entry.standing {
            Standing::Untrusted => Ok(Outcome::untrusted("runs a script")),
            _ => Ok(bench.run(&example.case.given, |scratch| self.judge(example, scratch))?.0),
        };
        self.examples.iter().map(|example| Check::of(example, || test(example))).collect()
    }

    fn judge(&self, example: &Example, scratch: &Scratch) -> anyhow::Result<Outcome> {
        let action = example.action(self.agent(), scratch)?;
        let world = Staged::new(scratch, &example.case, &action, self.injected());
        let decision = decide(&self.rules, &action, &world);
        if !decision.unknown.is_empty() {
            return Ok(Outcome::untrusted("reads a file"));
        }
        if let Some(fault) = world.script_faults.borrow().first() {
            return Ok(Outcome::Failed(reaction::quoted(fault)));
        }
        let said = reaction::described(&decision);
        Ok(Outcome::unless(match (example.key, self.has_fired(&decision), said) {
            (MUST_FIRE, true, _) => {
                example.case.expect.as_ref().and_then(|expect| reaction::unmet(expect, &decision))
            }
            (MUST_FIRE, false, Some(said)) => Some(format!("the rule only {said}")),
            (MUST_FIRE, false, None) => {
                let acts =
                    |rule: &Rule| self.has_fired(&decide(&RuleSet::new([rule]), &action, &world));
                Some(format!("the rule did not fire{}", self.excuse(example, acts)))
            }
            (_, true, said) => Some(format!("the rule {}", said.as_deref().unwrap_or("fired"))),
            (_, false, _) => None,
        }))
    }

    fn has_fired(&self, decision: &Decision) -> bool {
        match self.entry.rule.verdict {
            Verdict::Refuses => decision.objection.is_some(),
            _ => !decision.fired.is_empty(),
        }
    }

    /// Why the rule kept still, where that can be told. `acts` tries a variant of the rule.
    fn excuse(&self, example: &Example, acts: impl Fn(&Rule) -> bool) -> String {
        let (rule, event) = (&self.entry.rule, example.event());
        if !rule.on.contains(&event) {
            let on: Vec<_> = rule.on.iter().map(|on| on.name()).collect();
            return format!(": this case is on {event}, and the rule is on {}", on.join(", "));
        }
        let variants =
            without_each_condition(rule).into_iter().filter(|(_, variant)| acts(variant));
        let keys: Vec<_> = variants.map(|(key, _)| key).collect();
        let blame = |key: &String| match key.as_str() {
            "when.exists" => format!("`{key}` does not hold (only files in `given` exist)"),
            _ if key.starts_with("when") => format!("`{key}` does not hold"),
            _ => format!("`{key}` vetoes it"),
        };
        if !keys.is_empty() {
            format!(": {}", keys.iter().map(blame).collect::<Vec<_>>().join(", or "))
        } else if event.is_stop() && example.case.changed.is_empty() {
            ": a turn that changed nothing is never held, so the case needs `changed`".to_owned()
        } else if rule.verdict == Verdict::Observes && rule.run.is_some() {
            ": its `run` has no file to work on (only files in `given` exist)".to_owned()
        } else if rule.run.is_some() && !example.case.run_fails {
            ": its `run` succeeds unless the case has `run_fails = true`".to_owned()
        } else if rule.script.is_some() {
            ": its script had no objection".to_owned()
        } else {
            String::new()
        }
    }

    /// Claude Code, unless the rule is for other agents only.
    fn agent(&self) -> Agent {
        let Rule { when, unless, .. } = &self.entry.rule;
        let names = |globs: &[String], agent: Agent| {
            globs.iter().any(|glob| fast_glob::glob_match(glob, agent.name()))
        };
        let suits = |&agent: &Agent| {
            (when.agent.is_empty() || names(&when.agent, agent)) && !names(&unless.agent, agent)
        };
        Agent::ALL.into_iter().find(suits).unwrap_or(Agent::Claude)
    }

    fn injected(&self) -> Option<Injected> {
        let name = self.entry.rule.file.clone()?;
        let Places { root, home, .. } = self.places;
        let real = name.strip_prefix("~/").map_or_else(|| root.join(&name), |rest| home.join(rest));
        Some(Injected { name, real: (self.entry.standing != Standing::Untrusted).then_some(real) })
    }
}

/// Each key such as `when.exists`, with the rule as it would be without it.
fn without_each_condition(rule: &Rule) -> Vec<(String, Rule)> {
    let mut variants = Vec::new();
    for side in ["when", "unless"] {
        let conditions = rule.written(side);
        for key in conditions.keys() {
            let mut rest = conditions.clone();
            rest.remove(key);
            let mut variant = rule.clone();
            let target = if side == "when" { &mut variant.when } else { &mut variant.unless };
            *target = serde_json::from_value(Value::Object(rest)).unwrap_or_default();
            variants.push((format!("{side}.{key}"), variant));
        }
    }
    variants
}
