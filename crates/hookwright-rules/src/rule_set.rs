//! The rules in force, in a form that loads in microseconds.

use std::borrow::Cow;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize, Serializer};

use crate::conditions::{Matcher, Trigger};
use crate::format::{List, OnError};
use crate::scene::Scene;
use crate::{Event, Rule, Verdict};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Origin {
    Pack,
    Personal,
    Project,
}

/// Rules in the order in which they act. A stored copy is valid while [`Self::BUILD`] is the same.
/// It is read in place, so its bytes must last for the rest of the process.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub struct RuleSet(#[serde(serialize_with = "store")] Vec<Slot>);

/// One rule. Its triggers are decoded only if its clues show, and the rest only if those pass.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Slot {
    #[serde(borrow)]
    pub id: Cow<'static, str>,
    pub verdict: Verdict,
    pub on_error: OnError,
    /// It also sees what follows a `cd` to a missing folder. The packs judge only real effects.
    pub judges_intent: bool,
    /// One bit per event.
    events: u16,
    watches_changes: bool,
    /// Empty if no clue tells.
    #[serde(borrow)]
    clues: Cow<'static, [u8]>,
    /// Empty unless the rule was stored.
    #[serde(borrow)]
    packed_triggers: Cow<'static, [u8]>,
    #[serde(borrow)]
    definition: Cow<'static, [u8]>,
    #[serde(skip)]
    triggers: OnceLock<Vec<Trigger>>,
    #[serde(skip)]
    compiled: OnceLock<Box<Compiled>>,
}

#[derive(Debug)]
pub(crate) struct Compiled {
    pub rule: Rule,
    pub matcher: Matcher,
}

impl RuleSet {
    /// Changes with any change to this crate or its packs.
    pub const BUILD: &str = env!("SOURCE_FINGERPRINT");

    pub fn new<'a>(rules: impl IntoIterator<Item = &'a Rule>) -> Self {
        Self(rules.into_iter().map(Slot::new).collect())
    }

    pub fn iter(&self) -> impl Iterator<Item = &Rule> {
        self.0.iter().map(|slot| &slot.compiled().rule)
    }

    /// Keeps the rules whose id passes.
    pub fn retain(&mut self, keep: impl Fn(&str) -> bool) {
        self.0.retain(|slot| keep(&slot.id));
    }

    /// Whether a rule will ask what changed during a turn, so that its start must be noted.
    pub fn watches_changes(&self) -> bool {
        self.0.iter().any(|slot| slot.watches_changes)
    }

    /// Whether a rule will look at what a call did, so that the folder it starts in must be noted.
    pub fn follows_calls(&self) -> bool {
        self.on(Event::PostToolUse).any(|slot| slot.verdict != Verdict::Rewrites)
    }

    pub(crate) fn on(&self, event: Event) -> impl Iterator<Item = &Slot> {
        self.0.iter().filter(move |slot| slot.events & bit(event) != 0)
    }
}

impl Slot {
    fn new(rule: &Rule) -> Self {
        let holds_turns = rule.verdict == Verdict::Refuses && rule.on.iter().any(|on| on.is_stop());
        let clues = Trigger::of_steps(rule).iter().find_map(Trigger::clues);
        Self {
            id: rule.id.clone().into(),
            verdict: rule.verdict,
            on_error: rule.on_error,
            judges_intent: !rule.is_built_in
                && rule.when.loses_work.is_none()
                && rule.on.contains(&Event::PreToolUse),
            events: rule.on.iter().fold(0, |bits, &event| bits | bit(event)),
            watches_changes: holds_turns
                || !rule.when.changed.is_empty()
                || !rule.unless.changed.is_empty(),
            clues: clues.unwrap_or_default().into(),
            packed_triggers: Cow::default(),
            definition: rule.definition.clone().into_bytes().into(),
            triggers: OnceLock::new(),
            compiled: Compiled::new(rule.clone()).into(),
        }
    }

    #[inline]
    pub fn has_clues_in(&self, scene: &Scene<'_>) -> bool {
        self.clues.is_empty() || scene.clues().include_any(&self.clues)
    }

    pub fn is_triggered(&self, scene: &Scene<'_>) -> bool {
        self.has_clues_in(scene) && self.triggers().iter().all(|trigger| trigger.passes(scene))
    }

    fn triggers(&self) -> &[Trigger] {
        self.triggers.get_or_init(|| match &*self.packed_triggers {
            [] => Trigger::all_of(&self.compiled().rule),
            packed => postcard::from_bytes(packed).expect("this build packed it"),
        })
    }

    fn packed(&self) -> Self {
        Self {
            id: self.id.clone(),
            clues: self.clues.clone(),
            packed_triggers: postcard::to_stdvec(self.triggers()).expect("it is plain data").into(),
            definition: self.definition.clone(),
            triggers: OnceLock::new(),
            compiled: OnceLock::new(),
            ..*self
        }
    }

    pub fn compiled(&self) -> &Compiled {
        self.compiled.get_or_init(|| {
            let rule =
                serde_json::from_slice(&self.definition).expect("it was read from TOML before");
            let on = Event::ALL.into_iter().filter(|&event| self.events & bit(event) != 0);
            Compiled::new(Rule { id: self.id.to_string(), on: List(on.collect()), ..rule })
        })
    }
}

fn store<S: Serializer>(slots: &[Slot], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(slots.iter().map(Slot::packed))
}

impl Compiled {
    fn new(rule: Rule) -> Box<Self> {
        Box::new(Self { matcher: Matcher::new(&rule), rule })
    }
}

fn bit(event: Event) -> u16 {
    1 << event as u16
}
