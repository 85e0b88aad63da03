//! Replays past sessions through the rules, and counts what they would have done.

pub mod html;
pub mod text;

mod advice;
mod distribution;
mod footprint;
mod outline;
mod past;
mod refusals;
mod replay;
mod report;
mod site;
mod tally;
mod thresholds;

use std::path::PathBuf;

use hookwright_rules::Rule;
use indicatif::ProgressBar;
use jiff::Timestamp;

pub use distribution::Distribution;
pub use refusals::PATIENCE;
pub use report::Report;
pub use thresholds::{Threshold, Thresholds};

use crate::agents::Agent;
use crate::history::{self, Found};
use crate::places::Places;
use tally::Tally;

/// Which history to replay. The default is all of this project's, from every agent.
#[derive(Debug, Default)]
pub struct Query {
    /// Files and folders to read, instead of the agents' own.
    pub paths: Vec<PathBuf>,
    /// Empty for all.
    pub agents: Vec<Agent>,
    pub since: Option<Timestamp>,
    pub all_projects: bool,
    /// The rules to report on. Empty for all.
    pub rules: Vec<String>,
    /// Advanced by the bytes read.
    pub progress: Option<ProgressBar>,
}

pub fn measure(places: &Places, rules: &[Rule], query: &Query) -> anyhow::Result<Report> {
    Ok(Report::new(count(places, rules, query)?, rules, query, places))
}

fn count(places: &Places, rules: &[Rule], query: &Query) -> anyhow::Result<Tally> {
    let roots = history::worktrees(&places.root);
    let (found, rules) = rayon::join(|| query.find(places, &roots), || replay::Rules::new(rules));
    replay::run(found?, places, &roots, rules, query)
}

impl Query {
    fn find(&self, places: &Places, roots: &[PathBuf]) -> anyhow::Result<Found> {
        let agents = if self.agents.is_empty() { &Agent::ALL[..] } else { &self.agents };
        if self.paths.is_empty() {
            let roots = (!self.all_projects).then_some(roots);
            return Ok(history::stored(places, agents, roots, self.since));
        }
        let mut found = history::given(&self.paths)?;
        found.transcripts.retain(|transcript| agents.contains(&transcript.agent));
        Ok(found)
    }
}
