//! `hookwright test`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, bail};
use hookwright_rules::{Origin, nearest, packs};

use crate::cases::{self, Suite, Tally, junit, report};
use crate::cli::{Global, Status};
use crate::places::{Places, RULE_FILE};
use crate::rulebook::Rulebook;
use crate::terminal;
use crate::trust::Trust;

#[derive(Debug, clap::Args)]
#[command(after_help = "\
A case's command and a rule's `run` are never executed. Scripts run in a scratch copy, if trusted.
Exits 0 if every case holds, 1 if one does not, and 3 if one could not be run.")]
pub struct Args {
    /// Only these rules, hooks or packs; `*` matches anything
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    /// Run the cases of the built-in rules instead
    #[arg(long)]
    packs: bool,
    /// Also write the results to this file as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// List the cases that pass too
    #[arg(long, short)]
    verbose: bool,
}

pub fn run(args: Args, global: &Global) -> anyhow::Result<Status> {
    let places = global.places()?;
    let suites = test(&args, &places, global.trusts_all())?;
    if let Some(file) = &args.junit {
        let folder = file.parent().map_or(Ok(()), std::fs::create_dir_all);
        let written = folder.and_then(|()| std::fs::write(file, junit::document(&suites)));
        written.with_context(|| format!("cannot write {}", file.display()))?;
    }
    let tally = Tally::of(&suites);
    let status = Status::of(tally.failed > 0, tally.could_not_verify > 0 || tally.passed == 0);
    status.after(if global.json {
        terminal::print_json(&serde_json::json!({ "summary": tally, "suites": suites }))
    } else if suites.is_empty() {
        let advice = "`hookwright init` writes one, and `--packs` tests the built-in rules";
        let line = format!("COULD NOT VERIFY: there is no {RULE_FILE} with rules here. {advice}.");
        writeln!(terminal::stdout(), "{line}").map_err(Into::into)
    } else {
        report::write(&mut terminal::stdout(), &suites, args.verbose).map_err(Into::into)
    })
}

fn test(args: &Args, places: &Places, trusts_all: bool) -> anyhow::Result<Vec<Suite>> {
    let book = Rulebook::load_whole(places, trusts_all)?;
    check_ids(&args.ids, &book)?;
    let is_wanted = |id: &str, origin| match args.ids.is_empty() {
        true => (origin == Origin::Pack) == args.packs,
        false => args.ids.iter().any(|wanted| selects(wanted, id)),
    };
    let rules: Vec<_> =
        book.entries.iter().filter(|it| is_wanted(&it.rule.id, it.origin)).collect();
    let hooks: Vec<_> = book.hooks.iter().filter(|it| is_wanted(&it.hook.id, it.origin)).collect();
    Ok(cases::run(&rules, &hooks, places, &Trust::load(places, trusts_all)))
}

fn selects(wanted: &str, id: &str) -> bool {
    packs::covers(wanted, id) || fast_glob::glob_match(wanted, id)
}

/// A misspelt id must not look like a pass.
fn check_ids(wanted: &[String], book: &Rulebook) -> anyhow::Result<()> {
    let rules = book.entries.iter().map(|entry| entry.rule.id.as_str());
    let ids = rules.chain(book.hooks.iter().map(|described| described.hook.id.as_str()));
    if let Some(stray) = wanted.iter().find(|wanted| !ids.clone().any(|id| selects(wanted, id))) {
        let hint = nearest(stray, ids).map(|id| format!("; did you mean `{id}`?"));
        bail!("no rule or described hook is called `{stray}`{}", hint.unwrap_or_default());
    }
    Ok(())
}
