//! `hookwright init`: writes a first rule file, with the rules that fit the project.

use std::io::{self, IsTerminal, Write};

use hookwright_rules::show_path;
use serde_json::json;

use crate::cli::{Global, Status};
use crate::places::Places;
use crate::recipes::{self, Added, Draft, Installer, Recipe, Standing, Survey};
use crate::terminal::{self, STRONG, one_line};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Accept every proposal without asking
    #[arg(short, long)]
    yes: bool,
}

pub fn run(args: Args, global: &Global) -> anyhow::Result<Status> {
    let places = global.places()?;
    let file = places.rule_file();
    let survey = Survey::of(&places);
    let is_new = file.symlink_metadata().is_err();
    let asks = !args.yes && !global.json && io::stdin().is_terminal() && io::stderr().is_terminal();
    let report = if is_new { create(&places, &survey, args.yes, asks)? } else { Vec::new() };
    let name = show_path(&file, &std::env::current_dir()?, Some(&places.home));
    let name = one_line(&name);
    if global.json {
        let stacks = survey.stack_names();
        terminal::print_json(
            &json!({ "file": file, "created": is_new, "stacks": stacks, "recipes": report }),
        )?;
    } else if is_new {
        show(&name, &survey, &report)?;
    } else {
        let advice = "`hookwright add` lists the rules that you can add to it.";
        writeln!(terminal::stdout(), "{name} is there already, and was left alone. {advice}")?;
    }
    Ok(Status::Holds)
}

fn create(places: &Places, survey: &Survey, yes: bool, asks: bool) -> anyhow::Result<Vec<Added>> {
    let mut installer = Installer::open(places)?;
    installer.start_file();
    let mut report = Vec::new();
    for (recipe, drafts) in recipes::proposals(survey) {
        report.push(if yes || asks && agrees(recipe, &drafts)? {
            installer.add(recipe, &drafts)?
        } else {
            installer.propose(recipe, &drafts)
        });
    }
    installer.save()?;
    Ok(report)
}

fn agrees(recipe: &Recipe, drafts: &[Draft]) -> io::Result<bool> {
    let notes = drafts.iter().filter_map(Draft::note);
    let notes: String = notes.map(|note| format!("  {}\n", one_line(note))).collect();
    let Recipe { name, summary, .. } = recipe;
    let answer =
        terminal::confirm(&format!("{STRONG}{name}{STRONG:#}: {summary}.\n{notes}Add it?"));
    anstream::eprintln!();
    answer
}

fn show(name: &str, survey: &Survey, report: &[Added]) -> io::Result<()> {
    let found = match survey.stack_names().join(", ") {
        names if names.is_empty() => "No toolchain was found.".to_owned(),
        names => format!("Found {names}."),
    };
    writeln!(terminal::stdout(), "Wrote {name}. {}\n", one_line(&found))?;
    report.iter().try_for_each(Added::show)?;
    let proposed = report.iter().filter(|added| added.standing == Standing::Proposed);
    let (add, effect) = match proposed.map(|added| added.recipe).collect::<Vec<_>>().join(" ") {
        names if names.is_empty() => ("add".to_owned(), "lists more rules"),
        names => (format!("add {names}"), "switches these on"),
    };
    let mut out = terminal::stdout();
    writeln!(out, "{}Next:", if report.is_empty() { "" } else { "\n" })?;
    writeln!(out, "  `hookwright {add}` {effect}.")?;
    writeln!(out, "  `hookwright install` registers hookwright with your agents.")
}
