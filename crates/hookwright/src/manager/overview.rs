//! Everything that will act on a project.

use serde::Serialize;

use super::{Activity, Manager, Row, hooks, rules};
use crate::rulebook::Rulebook;
use crate::switch::{self, Switches};

#[derive(Debug, Default, Serialize)]
pub struct Overview {
    pub project: String,
    pub hooks: Vec<Row>,
    pub rules: Vec<Row>,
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
        let mut hooks = hooks::rows(places, &self.discover());
        let mut rules = rules::rows(places, &Rulebook::load(places, self.trusts_all));
        hooks.iter_mut().chain(&mut rules).for_each(|row| activity.date(row));
        let notice = if switch::is_off_by_environment() {
            Some("No rule is enforced for agents that start here: HOOKWRIGHT=off is set.")
        } else if Switches::load(places).is_all_off() {
            Some("No rule is enforced: hookwright is off here until `hookwright on`.")
        } else if !hooks.iter().any(|row| row.is_ours() && row.state == super::State::On) {
            Some("No rule is enforced: no agent calls hookwright. Run `hookwright install`.")
        } else {
            None
        };
        let project = match places.root.strip_prefix(&places.home) {
            Ok(rest) => format!("~/{}", rest.display()),
            Err(_) => places.root.display().to_string(),
        };
        Overview { project, hooks, rules, notice }
    }
}
