//! The recipes that take a number from the person's own history.

use hookwright_rules::recipes as files;
use serde_json::json;

use super::draft::{Basis, Draft};
use super::survey::Survey;
use crate::reach::Threshold;

pub(super) fn read_window(survey: &Survey) -> Vec<Draft> {
    let draft = Draft::new(files::READ_WINDOW);
    let Some(Threshold { value, basis }) = &survey.thresholds().read_lines else {
        return guessed(draft, "Its number of lines");
    };
    let draft = draft
        .set("when.lines_over", *value)
        .set("set.limit", *value)
        .set("given.lines", json!({ "long.txt": value + 1, "short.txt": value }))
        .explain("when.lines_over", &format!("{basis}. Keep `set.limit` equal to this."));
    vec![draft.on(Basis::Found(format!("The limit is {value} lines: {basis}.")))]
}

pub(super) fn context_warning(survey: &Survey) -> Vec<Draft> {
    let draft = Draft::new(files::CONTEXT_WARNING);
    let Some(Threshold { value, basis }) = &survey.thresholds().context_tokens else {
        return guessed(draft, "Its number of tokens");
    };
    let draft = draft
        .set("when.context_over", *value)
        .set("must_fire", json!([{ "prompt": "Go on.", "context": value + 1 }]))
        .set("must_pass", json!([{ "prompt": "Go on.", "context": value }]))
        .explain("when.context_over", &format!("{basis}."));
    vec![draft.on(Basis::Found(format!("It warns above {value} tokens: {basis}.")))]
}

pub(super) fn foreground_checks(survey: &Survey) -> Vec<Draft> {
    let history = survey.thresholds();
    if let Some(Threshold { basis, .. }) = &history.short_check_seconds {
        let note = format!("It lists {}: {basis}.", history.short_checks.join(", "));
        let draft = listing(&history.short_checks).explain("when.runs", &format!("{basis}."));
        return vec![draft.on(Basis::Found(note))];
    }
    let mut checks: Vec<String> = Vec::new();
    for check in survey.stacks.iter().flat_map(|stack| stack.checks) {
        if !checks.iter().any(|listed| listed == check) {
            checks.push((*check).to_owned());
        }
    }
    guessed(listing(&checks), "Its list of short checks")
}

fn listing(patterns: &[String]) -> Draft {
    let draft = Draft::new(files::FOREGROUND_CHECKS);
    let Some(pattern) = patterns.first() else { return draft };
    let words = pattern.split(' ').filter_map(|word| word.split('|').next());
    let example = words.collect::<Vec<_>>().join(" ");
    draft
        .set("when.runs", patterns)
        .set("must_fire", json!([{ "shell": example, "background": true }, format!("{example} &")]))
        .set("must_pass", json!([example, format!("{example} & wait")]))
}

fn guessed(draft: Draft, what: &str) -> Vec<Draft> {
    vec![
        draft.on(Basis::Guessed(format!(
            "{what} is a guess: there is too little history to measure."
        ))),
    ]
}
