//! What a registration is called in the table.

use std::path::Path;
use std::sync::LazyLock;

use hookwright_rules::secrets;
use regex::{NoExpand, Regex};

use super::markdown;
use crate::discovery::{Registration, Source, SourceKind};
use crate::places::Places;
use crate::terminal::shortened;

const WIDTH: usize = 60;
const SCRIPT_KINDS: [&str; 12] =
    ["sh", "bash", "zsh", "py", "js", "mjs", "cjs", "ts", "rb", "pl", "php", "ps1"];

static PROJECT: LazyLock<Regex> =
    LazyLock::new(|| folder(r"\{?\w*PROJECT_DIR(:-[^}]*)?\}?|\(git rev-parse --show-toplevel\)"));
static PLUGIN: LazyLock<Regex> = LazyLock::new(|| folder(r"\{?CLAUDE_PLUGIN_ROOT\}?"));

fn folder(variable: &str) -> Regex {
    Regex::new(&format!(r"\$(?:{variable})/")).expect("it is a valid expression")
}

/// Its command line without quotes or credentials, and with paths from the project root.
pub fn command(registration: &Registration, places: &Places) -> String {
    let line = secrets::mask_command(&registration.handler.summary()).replace(['"', '\''], "");
    let line = PROJECT.replace_all(&line, "").replace(&format!("{}/", places.root.display()), "");
    let line = match &registration.source.plugin_root {
        Some(root) => PLUGIN.replace_all(&line, NoExpand(&format!("{}/", places.show(root)))),
        None => line.as_str().into(),
    };
    let words = line.split_whitespace().map(|word| word.strip_prefix("./").unwrap_or(word));
    words.collect::<Vec<_>>().join(" ")
}

/// The script that `command` starts, or else its program if that is given by a path.
pub fn script(command: &str) -> Option<&str> {
    let mut words = command.split([' ', ';', '(', ')']).filter(|word| !word.contains(['*', '=']));
    let program = words.clone().next().filter(|word| word.contains('/') && !word.starts_with('/'));
    words.find(|word| has_script_extension(Path::new(word))).or(program)
}

/// Two long commands that start alike keep different names.
pub fn short_name(command: &str) -> String {
    match script(command) {
        _ if command.chars().count() <= WIDTH => command.to_owned(),
        Some(script) => script.to_owned(),
        None => format!("{} #{}", shortened(command, WIDTH / 2), markdown::checksum(command)),
    }
}

/// The skill or subagent during which alone the hook acts.
pub fn owner(source: &Source) -> Option<String> {
    let (kind, name) = match source.kind {
        SourceKind::Skill if source.path.ends_with("SKILL.md") => {
            ("skill", source.path.parent()?.file_name()?)
        }
        SourceKind::Skill => ("command", source.path.file_stem()?),
        SourceKind::Subagent => ("subagent", source.path.file_stem()?),
        _ => return None,
    };
    Some(format!("{kind} {}", name.to_string_lossy()))
}

pub fn has_script_extension(path: &Path) -> bool {
    path.extension().is_some_and(|it| SCRIPT_KINDS.iter().any(|kind| it.eq_ignore_ascii_case(kind)))
}

/// Whether `text` holds `name` other than as a part of a longer name.
pub fn mentions(text: &str, name: &str) -> bool {
    let goes_on = |c: char| c.is_alphanumeric() || "_-".contains(c);
    text.match_indices(name).any(|(at, _)| {
        let (before, after) = (&text[..at], &text[at + name.len()..]);
        let is_joined = before.ends_with(goes_on) && name.starts_with(goes_on)
            || after.starts_with(goes_on) && name.ends_with(goes_on);
        !name.is_empty() && !is_joined
    })
}

/// Whether a described hook's `registered` picks out `registration`.
pub fn picks_out(registered: &str, registration: &Registration, places: &Places) -> bool {
    mentions(&registration.handler.summary(), registered)
        || mentions(&command(registration, places), registered.trim_start_matches("./"))
}
