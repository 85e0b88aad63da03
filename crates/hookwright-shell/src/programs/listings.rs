//! Output that takes a look at the disk to know. It is worked out only when a later command uses it.

use super::{filters, find, git, subcommands};
use crate::shell::{Call, Shell};
use crate::{Command, Options, Word, holes, limits};

/// `text` with the output of commands filled in, as far as that can be known.
pub fn spell_out(shell: &mut Shell<'_>, text: &str) -> String {
    if !shell.spend(text.len()) || !holes::any(text) {
        return text.to_owned();
    }
    let mut spelled = String::new();
    for c in text.chars() {
        match holes::is_hole(c).then(|| shell.nested(|shell| output(shell, c))).flatten().flatten()
        {
            Some(output) if shell.spend(output.len()) => spelled.push_str(&output),
            _ => spelled.push(c),
        }
    }
    spelled
}

fn output(shell: &mut Shell<'_>, mark: char) -> Option<String> {
    let hole = shell.holes.get(mark)?;
    let (index, input) = (hole.command?, hole.made_from.clone());
    let Command { words, cwd, remote: false, .. } = shell.commands.get(index)? else { return None };
    if !words.iter().all(|word| word.known) {
        return None;
    }
    let (words, cwd) = (words.clone(), cwd.clone());
    let size = words.iter().map(|word| word.text.len() + limits::STEP / 4).sum();
    shell.spend(4 * size + Options::cost(&words));
    let call = Call { index, words: &words };
    let produce = |shell: &mut Shell<'_>| match (&*subcommands::name(&words).0, input) {
        ("ls", _) => ls(shell, call.args()),
        ("find", _) => find::output(shell, call),
        ("fd" | "fdfind", _) => find::fd_output(shell, call),
        ("git", _) => git::output(shell, call),
        (name @ ("grep" | "rg"), None) => git::files_with_matches(shell, name, call.args()),
        (name, input) => {
            let filter = filters::filter(name, call.args())?;
            let input = spell_out(shell, &input?);
            (!holes::any(&input) && shell.spend(input.len().saturating_mul(size)))
                .then(|| filter(&input))
        }
    };
    shell.with(|shell| &mut shell.scope.cwd, cwd, produce)
}

fn ls(shell: &mut Shell<'_>, args: &[Word]) -> Option<String> {
    let options = Options::parse(args, "");
    if !options.flags.iter().all(|flag| flag.is("-1 -a -A -d")) {
        return None;
    }
    let mut names = Vec::new();
    let operands: Vec<_> = options.operands.iter().map(|word| word.text.as_str()).collect();
    for operand in if operands.is_empty() { vec!["."] } else { operands } {
        let path = shell.path(operand)?;
        shell.disk.kind(&path)?;
        if shell.is_folder(operand) && !options.has("-d") {
            let inside = shell.entries(operand)?.into_iter().map(|entry| entry.name);
            names.extend(inside.filter(|name| options.has("-a -A") || !name.starts_with('.')));
        } else if !shell.is_missing(operand) {
            names.push(operand.to_owned());
        }
    }
    Some(filters::lines(names))
}
