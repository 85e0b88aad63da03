//! `hookwright add`: copies recipes into the project.

use std::io::Write;

use serde_json::json;

use crate::cli::{Global, Status};
use crate::recipes::{self, Installer, Recipe, Survey};
use crate::terminal::{self, STRONG};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The recipes to add. With none, they are listed
    #[arg(value_name = "RECIPE")]
    recipes: Vec<String>,
    /// Print the recipes as fitted to this project, and change nothing
    #[arg(long, requires = "recipes")]
    print: bool,
}

pub fn run(args: Args, global: &Global) -> anyhow::Result<Status> {
    let recipes: Vec<_> =
        args.recipes.iter().map(|it| Recipe::named(it)).collect::<Result<_, _>>()?;
    if recipes.is_empty() {
        list(global)?;
    } else if args.print {
        print(&recipes, global)?;
    } else {
        add(&recipes, global)?;
    }
    Ok(Status::Holds)
}

fn add(recipes: &[&Recipe], global: &Global) -> anyhow::Result<()> {
    let places = global.places()?;
    let mut installer = Installer::open(&places)?;
    let survey = Survey::of(&places);
    let report = recipes.iter().map(|recipe| installer.add(recipe, &recipe.drafts(&survey)));
    let report: Vec<_> = report.collect::<Result<_, _>>()?;
    installer.save()?;
    if global.json {
        return terminal::print_json(&json!({ "recipes": report }));
    }
    report.iter().try_for_each(|added| added.show())?;
    if report.iter().any(|added| !added.rules.is_empty()) {
        let next = "The new rules are trusted. `hookwright test` runs their cases.";
        writeln!(terminal::stdout(), "\n{next}")?;
    }
    Ok(())
}

fn print(recipes: &[&Recipe], global: &Global) -> anyhow::Result<()> {
    let survey = Survey::of(&global.places()?);
    let texts = recipes.iter().map(|recipe| (recipe.name, recipe.text(&survey)));
    if global.json {
        let rows: Vec<_> =
            texts.map(|(name, text)| json!({ "recipe": name, "text": text })).collect();
        return terminal::print_json(&json!({ "recipes": rows }));
    }
    let texts: Vec<_> = texts.map(|(_, text)| text).collect();
    Ok(write!(terminal::stdout(), "{}", terminal::plain(&texts.join("\n")))?)
}

fn list(global: &Global) -> anyhow::Result<()> {
    if global.json {
        let row = |recipe: &Recipe| json!({ "recipe": recipe.name, "summary": recipe.summary });
        let rows: Vec<_> = recipes::ALL.iter().map(row).collect();
        return terminal::print_json(&json!({ "recipes": rows }));
    }
    let mut out = terminal::stdout();
    for Recipe { name, summary, .. } in &recipes::ALL {
        writeln!(out, "{STRONG}{name:<18}{STRONG:#} {summary}")?;
    }
    Ok(writeln!(
        out,
        "\n`hookwright add RECIPE` adds one, fitted to this project. `--print` shows it."
    )?)
}
