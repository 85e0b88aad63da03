//! Everything that will act on a project.

use serde::Serialize;

use super::{Activity, Manager, Note, Row, State, hooks, rules};
use crate::doctor::{self, Code, Finding, Severity};
use crate::places::Places;
use crate::rulebook::Rulebook;
use crate::switch::{self, Switches};

#[derive(Debug, Default, Serialize)]
pub struct Overview {
    pub project: String,
    pub hooks: Vec<Row>,
    pub rules: Vec<Row>,
    /// Errors and warnings that belong to no row, such as a file that cannot be parsed.
    pub problems: Vec<Note>,
    /// Why no rule is enforced, whatever its row says.
    pub notice: Option<&'static str>,
}

impl Overview {
    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.hooks.iter().chain(&self.rules)
    }
}

impl Manager {
    pub fn overview(&self, activity: &Activity) -> Overview {
        let places = &self.places;
        let (found, book) = (self.discover(), Rulebook::load(places, self.trusts_all));
        let mut hooks = hooks::rows(places, &found);
        let mut rules = rules::rows(places, &book);
        hooks.iter_mut().chain(&mut rules).for_each(|row| activity.date(row));
        let mut problems = hand_out(places, doctor::examine(places, &found), hooks.iter_mut());
        let (_, own) = doctor::own::examine(places, &found, self.trusts_all);
        problems.extend(hand_out(places, own, hooks.iter_mut().filter(|row| row.is_ours())));
        hooks.iter_mut().for_each(|row| row.findings.sort_by_key(|note| note.severity));
        let notice = if switch::is_off_by_environment() {
            Some("No rule is enforced for agents that start here: HOOKWRIGHT=off is set.")
        } else if Switches::load(places).is_all_off() {
            Some("No rule is enforced: hookwright is off here until `hookwright on`.")
        } else if !hooks.iter().any(|row| row.is_ours() && row.state == State::On) {
            Some("No rule is enforced: no agent calls hookwright. Run `hookwright install`.")
        } else {
            None
        };
        let project = match places.root.strip_prefix(&places.home) {
            Ok(rest) => format!("~/{}", rest.display()),
            Err(_) => places.root.display().to_string(),
        };
        Overview { project, hooks, rules, problems, notice }
    }
}

/// Gives each finding to the hooks that it concerns, and returns the serious ones that are left.
fn hand_out<'a>(
    places: &Places,
    findings: Vec<Finding>,
    hooks: impl Iterator<Item = &'a mut Row>,
) -> Vec<Note> {
    let (mut hooks, mut left): (Vec<_>, _) = (hooks.collect(), Vec::new());
    // The rows and the notice already show what the person has switched off.
    for finding in findings.iter().filter(|it| it.code != Code::SwitchedOff) {
        let note = Note::new(places, finding);
        // A switch in one file silences the hooks of others too.
        let is_general = finding.code == Code::HooksSwitchedOff;
        let concerns = |row: &Row| row.entries.iter().any(|it| !it.parked && finding.concerns(it));
        let mut rows = hooks.iter_mut().filter(|row| !is_general && concerns(row)).peekable();
        if rows.peek().is_none() && finding.severity != Severity::Note {
            left.push(note);
        } else {
            rows.for_each(|row| row.findings.push(note.clone()));
        }
    }
    left
}
