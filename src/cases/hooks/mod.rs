//! The cases of scripts that are registered in an agent's own settings.

mod decoy;
mod delivery;
mod reading;
mod run;
mod trial;

use hookwright_rules::Origin;
use hookwright_rules::format::DescribedHook;
use serde_json::json;

use self::trial::{Spoil, Trial};
use super::bench::{Bench, scripts_in, with_helpers};
use super::example::Example;
use super::{Check, MUST_FIRE, MUST_PASS, Outcome, Suite, SuiteKind, reaction};
use crate::agents::Scope;
use crate::discovery::{Discovery, Registration, Source};
use crate::doctor::hook::Hook;
use crate::doctor::live::run::belongings;
use crate::doctor::{self, Code, Finding, Severity};
use crate::inventory::naming;
use crate::places::Places;
use crate::rulebook::Described;
use crate::trust::{Item, Trust};

const MUST_REACH: &str = "must_reach";
const MUST_SKIP: &str = "must_skip";
const ON_ERROR: &str = "on_error";
const REGISTERED: &str = "registered";

const MALFORMED: [(&str, Spoil); 2] = [
    ("with input that is not JSON", |_| "this is not JSON"),
    ("with JSON that is cut short", |event| event.trim_end_matches('}')),
];

/// A hook with one of these faults is never called, however well its script answers.
const NEVER_LOADED: [Code; 5] = [
    Code::InvalidFile,
    Code::InvalidEntry,
    Code::HandlerOutsideGroup,
    Code::UnknownEvent,
    Code::HooksSwitchedOff,
];

pub fn test(descriptions: &[&Described], places: &Places, trust: &Trust) -> Vec<Suite> {
    if descriptions.is_empty() {
        return Vec::new();
    }
    let found = Discovery::load(places);
    let findings = doctor::examine(places, &found);
    let subjects: Vec<_> = descriptions.iter().map(|it| Subject::new(it, &found, places)).collect();
    let needs = |hook: &Hook<'_>| {
        let named = scripts_in(&naming::command(hook.entry, places), places);
        belongings(hook).into_iter().chain(named.into_iter().map(with_helpers))
    };
    let mut bench =
        Bench::new(places, subjects.iter().flat_map(|it| &it.hooks).flat_map(needs).collect());
    let suite = |subject: &Subject<'_>| {
        let Described { hook, file, .. } = subject.described;
        let mut checks = subject.hindrances(&findings);
        checks.extend(subject.test(trust, &mut bench));
        let file = Some(places.show(file));
        Suite { id: hook.id.clone(), kind: SuiteKind::Hook, file, line: hook.line, checks }
    };
    subjects.iter().map(suite).collect()
}

/// What `test` would run only if it is trusted, each with the place that describes it.
pub fn trust_entries(descriptions: &[Described], places: &Places) -> Vec<(String, Item)> {
    let found = Discovery::load(places);
    let entries = |described: &Described| {
        let place = format!("{}:{}", places.show(&described.file), described.hook.line);
        Subject::new(described, &found, places).trust_item().map(|item| (place, item))
    };
    descriptions.iter().filter_map(entries).collect()
}

struct Subject<'a> {
    described: &'a Described,
    found: &'a Discovery,
    places: &'a Places,
    registrations: Vec<&'a Registration>,
    /// Those that are commands.
    hooks: Vec<Hook<'a>>,
}

impl<'a> Subject<'a> {
    fn new(described: &'a Described, found: &'a Discovery, places: &'a Places) -> Self {
        let is_meant =
            |it: &&Registration| naming::picks_out(&described.hook.registered, it, places);
        let registrations: Vec<_> = found.active().filter(is_meant).collect();
        let hooks = registrations.iter().filter_map(|it| Hook::read(it, found, places)).collect();
        Self { described, found, places, registrations, hooks }
    }

    /// `None` if the project has no say in what would run.
    fn trust_item(&self) -> Option<Item> {
        let is_projects = |source: &Source| matches!(source.scope, Scope::Project | Scope::Local);
        let documents = self.found.documents.iter().filter(|it| is_projects(&it.source));
        let variables: Vec<_> =
            documents.filter_map(|it| Some(it.root.get("env")?.to_json())).collect();
        let has_a_say = self.described.origin == Origin::Project
            || self.hooks.iter().any(|hook| is_projects(&hook.entry.source))
            || !variables.is_empty();
        let handlers = self.hooks.iter().map(|hook| &hook.entry.handler);
        let mut commands: Vec<_> = handlers.clone().map(|it| it.summary()).collect();
        commands.dedup();
        let handlers: Vec<_> = handlers.map(|handler| handler.node.to_json()).collect();
        let name = format!("testing {} runs {}", self.described.hook.id, commands.join(" and "));
        let content = json!(["test", handlers, variables]).to_string();
        (has_a_say && !self.hooks.is_empty()).then(|| Item::new(name, &content))
    }

    /// What keeps the agent from calling the script, or us from running it.
    fn hindrances(&self, findings: &[Finding]) -> Vec<Check> {
        let failure = |reason| Check::of_entry(REGISTERED, Outcome::Failed(reason));
        if self.registrations.is_empty() {
            let text = reaction::quoted(&self.described.hook.registered);
            let hint = "`hookwright inventory` lists what is, and `hookwright doctor` finds files that no agent loads";
            return vec![failure(format!(
                "no agent has a hook with `{text}` switched on.\n{hint}"
            ))];
        }
        let is_fatal = |finding: &&Finding| {
            finding.severity == Severity::Error
                && NEVER_LOADED.contains(&finding.code)
                && self.registrations.iter().any(|it| self.hits(finding, it))
        };
        let fatal =
            findings.iter().filter(is_fatal).map(|Finding { file, line, message, fix, .. }| {
                failure(format!("{}:{line}: {message}\n{fix}", self.places.show(file)))
            });
        let unrunnable = (self.hooks.len() < self.registrations.len()).then(|| {
            let reason = "only a handler that is a shell command or a program can be run";
            Check::of_entry(REGISTERED, Outcome::CouldNotVerify(reason.into()))
        });
        fatal.chain(unrunnable).collect()
    }

    /// A switch in one of an agent's files acts on the hooks in all of them.
    fn hits(&self, finding: &Finding, registration: &Registration) -> bool {
        let mut sources = self.found.documents.iter().map(|document| &document.source);
        let is_read =
            |it: &Source| it.path == finding.file && it.reader() == registration.source.reader();
        finding.concerns(registration)
            || finding.code == Code::HooksSwitchedOff && sources.any(is_read)
    }

    /// Every case, once for each agent that has the script.
    fn test(&self, trust: &Trust, bench: &mut Bench<'_>) -> Vec<Check> {
        let described = &self.described.hook;
        let DescribedHook { must_fire, must_pass, must_reach, must_skip, given, .. } = described;
        let lists = [
            (MUST_FIRE, must_fire),
            (MUST_PASS, must_pass),
            (MUST_REACH, must_reach),
            (MUST_SKIP, must_skip),
        ];
        let is_trusted = self.trust_item().is_none_or(|item| trust.covers(&item));
        let mut checks = Vec::new();
        for hooks in self.by_agent() {
            let trial = Trial { described, hooks: &hooks };
            let mut check =
                |key, title: &str, judge: &dyn Fn(&mut Bench<'_>) -> anyhow::Result<Outcome>| {
                    let agent = (hooks.len() < self.hooks.len())
                        .then(|| format!(" in {}", hooks[0].reader()));
                    checks.push(Check::titled(
                        key,
                        format!("{title}{}", agent.unwrap_or_default()),
                        || {
                            if is_trusted {
                                judge(bench)
                            } else {
                                Ok(Outcome::untrusted("runs a script"))
                            }
                        },
                    ));
                };
            for (key, case) in
                lists.iter().flat_map(|&(key, cases)| cases.iter().map(move |it| (key, it)))
            {
                check(key, &Example::new(key, case, given, &[]).title, &|bench| {
                    trial.case(key, case, bench)
                });
            }
            for (promised, (title, spoil)) in described.on_error.iter().cycle().zip(MALFORMED) {
                check(ON_ERROR, title, &|bench| trial.malformed(*promised, spoil, bench));
            }
        }
        checks
    }

    fn by_agent(&self) -> Vec<Vec<&Hook<'a>>> {
        let mut hooks: Vec<_> = self.hooks.iter().collect();
        hooks.sort_by_key(|hook| hook.reader());
        hooks.chunk_by(|a, b| a.reader() == b.reader()).map(<[_]>::to_vec).collect()
    }
}
