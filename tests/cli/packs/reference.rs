//! Generates `docs/packs.md` from the rule files.

use std::fmt::Write;

use hookwright_rules::format::Case;
use hookwright_rules::{Rule, Verdict, packs};

use crate::support::assert_generated;

const INTRODUCTION: &str = r#"<!-- Generated from crates/hookwright-rules/packs by `UPDATE_GENERATED=1 cargo test`. -->

# Built-in packs

The packs are on by default. They judge effects, not spelling: `git reset --hard` on a clean tree and
`rm -rf target` pass. [What counts as lost work](lost-work.md) has the details and the measured accuracy.

A rule **denies** where the agent has a safe way of its own, and names it. It **asks** where only a person can
decide. To leave out a rule or a whole pack, name it in `hookwright.toml`: `off = ["git.no-verify", "data"]`.

Each rule is an ordinary [rule file](rules.md), linked below. The examples are some of its own cases, which start
from the files that it names under `given`. `hookwright test --packs` runs them all.
"#;

/// How many cases of each side a row shows.
const EXAMPLES: usize = 2;

fn example(case: &Case) -> Option<String> {
    let (label, text) = match case {
        Case::Shell(command) => ("", command),
        Case::Table(table) => {
            let calls = [
                ("", &table.shell),
                ("Read ", &table.read),
                ("Write ", &table.write),
                ("Edit ", &table.edit),
            ];
            calls.into_iter().find_map(|(label, text)| Some((label, text.as_ref()?)))?
        }
    };
    let detail = match case {
        Case::Table(table) => table.content.as_ref().or(table.output.as_ref()),
        Case::Shell(_) => None,
    };
    let code = |text: &str| format!("`{}`", text.replace('|', "\\|"));
    let detail = detail.map(|text| format!(" with {}", code(text))).unwrap_or_default();
    // A case with its own set-up means nothing without it.
    let stands_alone = !matches!(case, Case::Table(table) if table.given != Default::default());
    stands_alone.then(|| format!("{label}{}{detail}", code(text)))
}

fn row(rule: &Rule) -> String {
    let examples = |cases: &[Case]| {
        cases.iter().filter_map(example).take(EXAMPLES).collect::<Vec<_>>().join("<br>")
    };
    let answer = match rule.verdict {
        Verdict::Rewrites => "masks",
        _ if rule.ask => "asks",
        _ => "denies",
    };
    format!(
        "| [`{}`](../crates/hookwright-rules/packs/{}.toml) | {answer} | {} | {} | {} |",
        rule.id,
        rule.id.replacen('.', "/", 1),
        rule.why,
        examples(&rule.must_fire),
        examples(&rule.must_pass),
    )
}

fn pack(rule: &Rule) -> &str {
    rule.id.split('.').next().unwrap()
}

#[test]
fn the_pack_reference_is_up_to_date() {
    let mut page = INTRODUCTION.to_owned();
    for rules in packs::rules().chunk_by(|a, b| pack(a) == pack(b)) {
        writeln!(page, "\n## `{}`\n", pack(&rules[0])).unwrap();
        page += "| Rule | Answer | Why | Acts on | Passes |\n|---|---|---|---|---|\n";
        page.extend(rules.iter().map(|rule| row(rule) + "\n"));
    }
    assert_generated("docs/packs.md", &page);
}
