//! The recipes that depend on what is in the project.

use hookwright_rules::recipes as files;
use serde_json::json;

use super::draft::{Basis, Companion, Draft};
use super::survey::{Stack, Survey, Tool};

/// Lock files, and the rules for the package manager that writes each. One list per language.
const MANAGERS: [&[(&str, &str)]; 2] = [
    &[
        ("pnpm-lock.yaml", files::USE_PNPM),
        ("yarn.lock", files::USE_YARN),
        ("bun.lock", files::USE_BUN),
        ("bun.lockb", files::USE_BUN),
        ("package-lock.json", files::USE_NPM),
    ],
    &[("uv.lock", files::USE_UV), ("poetry.lock", files::USE_POETRY)],
];

pub(super) fn format(survey: &Survey) -> Vec<Draft> {
    let note =
        "No formatter was found, so it guesses rustfmt, gofmt, Ruff or Prettier by the file.";
    per_stack(
        survey,
        guessed(files::GENERAL_FORMAT, note),
        |stack| stack.formatter.as_ref(),
        |stack, tool| {
            let example = stack.example(tool);
            Draft::new(files::FORMAT)
                .set("when.writes", json!([stack.glob(tool)]))
                .set("must_fire", json!([{ "edit": example }]))
                .set("must_pass", json!([{ "read": example }, { "edit": "notes.txt" }]))
        },
    )
}

pub(super) fn done_gate(survey: &Survey) -> Vec<Draft> {
    let note = "No test command was found, so it looks for one at the end of each turn.";
    per_stack(
        survey,
        guessed(files::GENERAL_DONE_GATE, note),
        |stack| stack.tests.as_ref(),
        |stack, tool| {
            let draft = Draft::new(files::DONE_GATE);
            if tool.extensions.is_empty() {
                return draft;
            }
            let example = stack.example(tool);
            let prose = json!({ "changed": "README.md", "run_fails": true });
            draft
                .set("when.changed", json!([stack.glob(tool)]))
                .set("must_fire", json!([{ "changed": example, "run_fails": true }]))
                .set("must_pass", json!([{ "changed": example }, prose]))
        },
    )
}

/// One rule for each stack that has such a tool.
fn per_stack(
    survey: &Survey,
    general: Draft,
    tool_of: fn(&Stack) -> Option<&Tool>,
    fit: fn(&Stack, &Tool) -> Draft,
) -> Vec<Draft> {
    let tools: Vec<_> =
        survey.stacks.iter().filter_map(|stack| Some((stack, tool_of(stack)?))).collect();
    let draft = |&(stack, tool): &(&Stack, &Tool)| {
        let command = tool.command.trim_end_matches(" {files}");
        let note = match stack.folder.as_str() {
            "" => format!("Runs `{command}`."),
            folder => format!("Runs `{command}` in {folder}."),
        };
        let draft = fit(stack, tool).set("run", &*tool.command).run_in(&stack.folder);
        let draft = draft.on(Basis::Found(note));
        if tools.len() > 1 { draft.suffixed(&stack.label()) } else { draft }
    };
    if tools.is_empty() { vec![general] } else { tools.iter().map(draft).collect() }
}

pub(super) fn protect_paths(survey: &Survey) -> Vec<Draft> {
    let mut drafts = Vec::new();
    let folder_globs = |names: &[String]| names.iter().map(|name| format!("/{name}/")).collect();
    if let Some(folder) = survey.generated.first() {
        let example = format!("{folder}/example");
        let draft = guarding(files::PROTECT_FOLDERS, folder_globs(&survey.generated), &example);
        drafts.push(draft.on(found("Refuses changes in", &survey.generated)));
    }
    if let Some(example) = survey.lock_files.first() {
        let draft = guarding(files::PROTECT_LOCK_FILES, survey.lock_files.clone(), example);
        drafts.push(draft.on(found("Refuses edits of", &survey.lock_files)));
    }
    if let Some(folder) = survey.migrations.first() {
        let (old, new) = (format!("{folder}/example"), format!("{folder}/example-2"));
        let draft = Draft::new(files::PROTECT_MIGRATIONS)
            .set("when.writes", folder_globs(&survey.migrations))
            .set("given.files", json!({ &old: "" }))
            .set("must_fire", json!([{ "edit": old }]))
            .set("must_pass", json!([{ "read": old }, { "write": new }]));
        drafts.push(draft.on(found("Asks before a file changes in", &survey.migrations)));
    }
    if drafts.is_empty() {
        let note =
            "Nothing to protect was found, so it lists generated/ and vendor/. Edit that list.";
        drafts.push(guessed(files::PROTECT_FOLDERS, note));
    }
    drafts
}

fn guarding(recipe: &str, globs: Vec<String>, example: &str) -> Draft {
    let append = format!("echo x >> {}", shlex::try_quote(example).unwrap_or_default());
    Draft::new(recipe)
        .set("when.writes", globs)
        .set("must_fire", json!([{ "edit": example }, append]))
        .set("must_pass", json!([{ "read": example }, { "edit": "README.md" }]))
}

pub(super) fn package_manager(survey: &Survey) -> Vec<Draft> {
    let only_manager = |managers: &[(&str, &str)]| {
        let mut present = managers.iter().filter(|(lock, _)| survey.has_lock_file(lock));
        let (lock, rules) = present.next()?;
        let note = format!("Keeps to the package manager that wrote {lock}.");
        present.all(|(_, other)| other == rules).then(|| Draft::new(rules).on(Basis::Found(note)))
    };
    let drafts: Vec<_> = MANAGERS.into_iter().filter_map(only_manager).collect();
    if drafts.is_empty() {
        let note = "No one lock file of pnpm, Yarn, Bun, npm, uv or Poetry was found, so it looks \
            for JavaScript's at each install.";
        return vec![guessed(files::GENERAL_PACKAGE_MANAGER, note)];
    }
    drafts
}

pub(super) fn rules_page(survey: &Survey) -> Vec<Draft> {
    let pages = ["RULES.md", "docs/RULES.md"];
    let name = pages.into_iter().find(|name| survey.places.root.join(name).is_file());
    let name = name.unwrap_or(pages[0]);
    let draft = Draft::new(files::RULES_PAGE)
        .set("file", name)
        .set("given.files", json!({ name: "Keep changes small." }))
        .with(Companion::File { name, text: files::FIRST_RULES_PAGE });
    vec![draft.on(Basis::Found(format!("The page is {name}.")))]
}

pub(super) fn command_log(_: &Survey) -> Vec<Draft> {
    vec![Draft::new(files::COMMAND_LOG).with(Companion::IgnoredLog)]
}

fn found(deed: &str, names: &[String]) -> Basis {
    Basis::Found(format!("{deed} {}.", names.join(", ")))
}

fn guessed(recipe: &str, note: &str) -> Draft {
    Draft::new(recipe).on(Basis::Guessed(note.to_owned()))
}
