//! `hookwright reach`.

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use hookwright_rules::{Event, Rule, RuleFile, Verdict, nearest, packs};
use indicatif::{ProgressBar, ProgressStyle};
use jiff::Timestamp;

use crate::agents::Agent;
use crate::cli::{Global, Status};
use crate::places::Places;
use crate::reach::{self, Query};
use crate::rulebook::{Entry, LoadError, Rulebook, Standing};
use crate::{terminal, time};

/// The id under which `--when` is reported.
const TRIAL: &str = "when";

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Transcripts, or folders of them, of any agent [default: this project's own history]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Only events since then: 7d, 2w, 2027-01-31
    #[arg(long, value_name = "TIME", value_parser = time::parse)]
    since: Option<Timestamp>,
    /// Only these agents' sessions
    #[arg(long, value_delimiter = ',')]
    agent: Vec<Agent>,
    /// The history of every project, not just this one
    #[arg(long, conflicts_with = "paths")]
    all_projects: bool,
    /// Report on these rules or packs only, even if they are off
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    rule: Vec<String>,
    /// Try conditions before any rule exists: 'runs = "terraform apply"'
    #[arg(long, value_name = "CONDITION")]
    when: Vec<String>,
    /// What vetoes them
    #[arg(long, value_name = "CONDITION", requires = "when")]
    unless: Vec<String>,
    /// The event to try them on, if it does not follow from them
    #[arg(long, value_name = "EVENT", requires = "when", value_parser = event_name())]
    on: Option<Event>,
    /// Also write the report as one self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

fn event_name() -> impl TypedValueParser<Value = Event> {
    PossibleValuesParser::new(Event::ALL.map(Event::name))
        .try_map(|name| Event::from_name(&name).ok_or("no such event"))
}

pub fn run(args: Args, global: &Global) -> anyhow::Result<Status> {
    ensure!(args.agent != [Agent::Cursor], "hookwright cannot read Cursor's history");
    args.html.as_deref().map(check_page_path).transpose()?;
    let places = global.places()?;
    let (rules, shown) =
        args.rules(&Rulebook::load_whole(&places, global.trusts_all())?, &places)?;
    let style =
        ProgressStyle::with_template("Replaying {wide_bar} {decimal_bytes}/{decimal_total_bytes}")?;
    let progress = ProgressBar::no_length().with_style(style);
    let Args { paths, since, agent: agents, all_projects, html, .. } = args;
    let query = Query {
        paths,
        agents,
        since,
        all_projects,
        rules: shown,
        progress: Some(progress.clone()),
    };
    let report = reach::measure(&places, &rules, &query);
    progress.finish_and_clear();
    let report = report?;
    if let Some(path) = html {
        std::fs::write(&path, reach::html::page(&report))
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    if global.json {
        terminal::print_json(&report)?;
    } else {
        reach::text::write(&report, &mut terminal::stdout())?;
    }
    Ok(if report.verified { Status::Holds } else { Status::CouldNotVerify })
}

/// `reach --html *.jsonl` must not cost a transcript.
fn check_page_path(path: &Path) -> anyhow::Result<()> {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let holds_something = path.metadata().is_ok_and(|file| file.is_file() && file.len() > 0);
    ensure!(
        !holds_something || extension == "html" || extension == "htm",
        "{} is not a page, and --html would replace it",
        path.display()
    );
    Ok(())
}

impl Args {
    /// The rules to judge with, and the ids to report on. Replay runs nothing, so it needs no trust.
    fn rules(&self, book: &Rulebook, places: &Places) -> anyhow::Result<(Vec<Rule>, Vec<String>)> {
        let ids = || book.entries.iter().map(|entry| entry.rule.id.as_str());
        if let Some(name) = self.rule.iter().find(|name| !ids().any(|id| packs::covers(name, id))) {
            match nearest(name, ids()) {
                Some(id) => bail!("there is no rule `{name}`; did you mean `{id}`?"),
                None => bail!("there is no rule `{name}`; `hookwright inventory` lists them"),
            }
        }
        let is_named = |id: &str| self.rule.iter().any(|name| packs::covers(name, id));
        let trial = (!self.when.is_empty()).then(|| self.trial(places)).transpose()?;
        // A trial stands alone, but for the markers that it may ask about.
        let takes_part = |Entry { rule, standing, .. }: &&Entry| {
            is_named(&rule.id)
                || *standing != Standing::Off && (trial.is_none() || rule.verdict == Verdict::Arms)
        };
        let rules = book.entries.iter().filter(takes_part).map(|entry| &entry.rule);
        let shown = ids().filter(|id| is_named(id)).chain(trial.as_ref().map(|_| TRIAL));
        Ok((rules.chain(&trial).cloned().collect(), shown.map(str::to_owned).collect()))
    }

    /// A refusal if one can act there. On Stop it would bring conditions of its own.
    fn trial(&self, places: &Places) -> anyhow::Result<Rule> {
        let parse = |verdict| {
            let text = self.trial_text(verdict);
            RuleFile::parse(&text).map_err(|mistake| {
                anyhow!(LoadError::new(places, "--when".as_ref(), &text, mistake))
            })
        };
        let refusal = parse(Verdict::Refuses)
            .ok()
            .filter(|file| file.rules.iter().all(|rule| !rule.on[0].is_stop()));
        let file = refusal.map_or_else(|| parse(Verdict::Warns), Ok)?;
        file.rules.into_iter().next().context("--when holds no condition")
    }

    fn trial_text(&self, verdict: Verdict) -> String {
        let table = |name: &str, conditions: &[String]| {
            let prefix = format!("{name}.");
            let conditions: Vec<_> =
                conditions.iter().map(|it| it.trim_start_matches(&prefix)).collect();
            format!("{name} = {{ {} }}\n", conditions.join(", "))
        };
        let on = self.on.map(|event| format!("on = '{event}'\n")).unwrap_or_default();
        let (when, unless) = (table("when", &self.when), table("unless", &self.unless));
        format!("[rules.{TRIAL}]\n{when}{unless}{on}verdict = '{verdict}'\nwhy = 'A trial.'\n")
    }
}
