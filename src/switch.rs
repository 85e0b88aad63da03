//! The off switch, for everything or for one rule or pack.

use std::path::PathBuf;

use hookwright_rules::packs;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::places::Places;
use crate::state;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Switch {
    /// A rule or pack; `None` is all of hookwright.
    pub rule: Option<String>,
    pub until: Option<Timestamp>,
}

/// What is switched off in one project.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Switches {
    pub off: Vec<Switch>,
}

/// `HOOKWRIGHT=off`.
pub fn is_off_by_environment() -> bool {
    std::env::var_os("HOOKWRIGHT").is_some_and(|value| value.eq_ignore_ascii_case("off"))
}

impl Switches {
    /// Those that have not run out. A file that cannot be read switches nothing off.
    pub fn load(places: &Places) -> Self {
        let mut switches: Self = state::read(&file(places)).unwrap_or_default();
        switches.off.retain(|switch| switch.until.is_none_or(|until| until > Timestamp::now()));
        switches
    }

    pub fn is_all_off(&self) -> bool {
        self.off.iter().any(|switch| switch.rule.is_none())
    }

    /// Whether the rule `id`, or its pack, is switched off by name.
    pub fn names(&self, id: &str) -> bool {
        self.off.iter().flat_map(|switch| &switch.rule).any(|name| packs::covers(name, id))
    }
}

impl std::fmt::Display for Switch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.rule {
            Some(rule) => write!(f, "hookwright's `{rule}` is off in this project")?,
            None => write!(f, "hookwright is off in this project")?,
        }
        match self.until.map(|until| until.duration_since(Timestamp::now()).as_secs() + 1) {
            Some(seconds) if seconds < 60 => write!(f, " for {seconds} s"),
            Some(seconds) => write!(f, " for {} min", (seconds + 30) / 60),
            None => Ok(()),
        }
    }
}

pub fn turn_off(places: &Places, switch: Switch) -> anyhow::Result<()> {
    change(places, |off| {
        off.retain(|other| other.rule != switch.rule);
        off.push(switch);
    })
}

/// With `None`, everything. A pack's name includes its rules.
pub fn turn_on(places: &Places, rule: Option<&str>) -> anyhow::Result<()> {
    let stays = |switch: &Switch| {
        rule.is_some_and(|name| switch.rule.as_ref().is_none_or(|id| !packs::covers(name, id)))
    };
    change(places, |off| off.retain(stays))
}

fn change(places: &Places, change: impl FnOnce(&mut Vec<Switch>)) -> anyhow::Result<()> {
    let file = file(places);
    // A damaged file switched nothing off, and must not keep the switch from working.
    if state::read::<Switches>(&file).is_err() {
        _ = std::fs::rename(&file, file.with_extension("damaged"));
    }
    state::update(&file, &places.root, |switches: &mut Switches| change(&mut switches.off))
}

fn file(places: &Places) -> PathBuf {
    state::project_file(places, "switches", &places.root, "json")
}
