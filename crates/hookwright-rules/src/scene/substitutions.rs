//! The text that `sed -i` or `perl -pi` puts into a file.

use hookwright_shell::{AccessKind, Command, Options};

/// Bytes of text that are copied for all the files of one command.
const MAX_COPIED: usize = 1 << 20;

pub(super) fn add_to_command(command: &mut Command) {
    if !matches!(command.program(), "sed" | "gsed" | "perl") {
        return;
    }
    let options = Options::parse(command.args(), "-e --expression -i?");
    let mut scripts: Vec<_> = options.values("-e --expression").collect();
    if scripts.is_empty() {
        scripts.extend(options.operands.iter().map(|word| &*word.text).find(|it| !it.is_empty()));
    }
    let added = scripts.into_iter().flat_map(added_by).collect::<Vec<_>>().join("\n");
    let edits = command.accesses.iter_mut().filter(|it| it.kind == AccessKind::Modify);
    for edit in edits.take(MAX_COPIED.checked_div(added.len()).map_or(0, |files| files.max(1))) {
        edit.content.get_or_insert_with(|| added.clone());
    }
}

/// The replacement of each `s`, and the text of an `a`, `i` or `c`.
fn added_by(script: &str) -> Vec<String> {
    let mut added = Vec::new();
    let mut chars = script.chars();
    while let Some(c) = chars.next() {
        match c {
            '/' => _ = up_to(&mut chars, Some('/')),
            's' | 'y' => {
                let delimiter = chars.next();
                up_to(&mut chars, delimiter);
                let replacement = up_to(&mut chars, delimiter);
                added.extend((c == 's').then_some(replacement));
                chars.find(|c| matches!(c, ';' | '\n'));
            }
            'a' | 'i' | 'c' => added.push(up_to(&mut chars, None).trim_start().to_owned()),
            _ => {}
        }
    }
    added
}

/// The text before `end`, without its escapes.
fn up_to(chars: &mut std::str::Chars<'_>, end: Option<char>) -> String {
    let mut text = String::new();
    while let Some(c) = chars.next().filter(|&c| Some(c) != end) {
        match c {
            '\\' => text.extend(chars.next().map(|c| if c == 'n' { '\n' } else { c })),
            _ => text.push(c),
        }
    }
    text
}
