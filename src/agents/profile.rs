//! The table that describes one agent.

use std::time::Duration;

use hookwright_rules::Event;

use super::Scope;
use super::answer::Answer;
use super::fields::Fields;
use super::settings::{Folder, Source};
use super::tools::Tool;

pub struct Profile {
    pub name: &'static str,
    pub title: &'static str,
    /// The version that the end-to-end tests run. `None` is an agent known from its documentation.
    pub tested_version: Option<&'static str>,
    /// Its programs, as found on `PATH`.
    pub programs: &'static [&'static str],
    /// The events that rules act on. Of several for one [`Event`], the main one comes first.
    pub events: &'static [NativeEvent],
    /// Events that repeat one of `events` for some tools. They are judged, but not registered.
    pub narrow_events: &'static [NativeEvent],
    /// The other event names that its settings may hold.
    pub other_events: &'static [&'static str],
    pub time_unit: TimeUnit,
    pub json: Leniency,
    /// The same command in two of its files runs once.
    pub merges_twins: bool,
    /// What the person must know or do after `install`, in one scope or in both.
    pub advice: &'static [(Option<Scope>, &'static str)],
    pub(super) folder: Folder,
    /// Its settings. `install` writes to the first of each scope.
    pub(super) sources: &'static [Source],
    pub(super) tools: &'static [Tool],
    /// Gives a payload's fields Claude Code's names. The event and the tool keep their own.
    /// `None` is a payload that only looks like one of `events`.
    pub(super) read: fn(Fields) -> Option<Fields>,
    /// The text to print. The answer holds only what the event can do.
    pub(super) write: fn(&NativeEvent, Answer) -> String,
}

/// One of an agent's events, and what an answer to it can do.
#[derive(Debug, PartialEq, Eq)]
pub struct NativeEvent {
    pub name: &'static str,
    pub event: Event,
    pub abilities: &'static [Ability],
}

impl NativeEvent {
    pub fn can(&self, ability: Ability) -> bool {
        self.abilities.contains(&ability)
    }
}

pub(super) const fn on(
    name: &'static str,
    event: Event,
    abilities: &'static [Ability],
) -> NativeEvent {
    NativeEvent { name, event, abilities }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ability {
    /// Deny the call, drop the prompt or hold the turn.
    Refuse,
    /// Leave the call to the person.
    Ask,
    /// Replace the call's input.
    Rewrite,
    /// Replace the tool's result.
    Mask,
    /// Give the model text.
    Inform,
    /// Give the model text, with the session's next event that can.
    InformLater,
    /// Show the person text.
    Warn,
}

/// What an agent's JSON settings may hold besides strict JSON. Otherwise it drops the whole file.
#[derive(Debug, Clone, Copy)]
pub struct Leniency {
    pub comments: bool,
    pub byte_order_mark: bool,
}

impl Leniency {
    pub(super) const NONE: Self = Self { comments: false, byte_order_mark: false };
}

/// What a handler's time-out is counted in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TimeUnit {
    Seconds,
    Milliseconds,
}

impl TimeUnit {
    pub fn count(self, time: Duration) -> u64 {
        match self {
            Self::Seconds => time.as_secs(),
            Self::Milliseconds => time.as_secs() * 1000,
        }
    }
}
