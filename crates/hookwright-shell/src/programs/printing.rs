//! Programs whose output follows from their arguments, with no look at the disk's contents.

use std::path::Path;

use crate::escapes::{self, Dialect};
use crate::shell::{Call, Change, Shell, Touch};
use crate::{AccessKind, Options, Word, holes};

/// What the command prints, if that is known and something will read it.
pub fn printed(shell: &mut Shell<'_>, call: Call<'_>) -> Option<String> {
    let args = call.args();
    let line = match call.program() {
        "printf" => return printf(shell, args),
        "mktemp" => mktemp(shell, call),
        _ if !shell.is_captured() => return None,
        "echo" => return Some(echo(args, shell.scope.settings.contains("xpg_echo"))),
        "cat" => return cat(shell, call),
        "pwd" => shell.value("PWD")?,
        "basename" => basename(args)?,
        "dirname" => dirname(only_operand(args)?)?,
        "realpath" => real_path(shell, only_operand(args)?)?,
        "readlink" if args.first()?.text == "-f" => real_path(shell, only_operand(args)?)?,
        "which" => location(shell, only_operand(args)?),
        "command" if args.first()?.text == "-v" => location(shell, only_operand(args)?),
        _ => return None,
    };
    Some(line + "\n")
}

fn only_operand(args: &[Word]) -> Option<&str> {
    match Options::parse(args, "").operands[..] {
        [operand] => Some(&operand.text),
        _ => None,
    }
}

fn echo(args: &[Word], has_escapes: bool) -> String {
    let is_option = |word: &&Word| {
        let letters = word.text.strip_prefix('-').unwrap_or_default();
        !letters.is_empty() && letters.chars().all(|letter| "neE".contains(letter))
    };
    let (options, words) = args.split_at(args.iter().take_while(is_option).count());
    let has = |letter| options.iter().any(|word| word.text.contains(letter));
    let text = Word::joined(words).text;
    let text = if has_escapes || has('e') { escapes::decode(&text, Dialect::Echo) } else { text };
    if has('n') { text } else { text + "\n" }
}

fn printf(shell: &mut Shell<'_>, args: &[Word]) -> Option<String> {
    let (options, operands) = Options::leading(args, "-v");
    let (format, values) = operands.split_first()?;
    let mut values = values.iter().map(|word| word.text.as_str()).peekable();
    let mut text = String::new();
    while shell.spend(format.text.len()) {
        let before = values.len();
        format_once(&format.text, &mut values, &mut text);
        if values.peek().is_none() || values.len() == before {
            break;
        }
    }
    let Some(name) = options.value("-v") else { return Some(text) };
    shell.set(name, vec![text]);
    Some(String::new())
}

/// Widths and precisions are left out.
fn format_once<'a>(format: &str, values: &mut impl Iterator<Item = &'a str>, text: &mut String) {
    let mut rest = format;
    while let Some((before, after)) = rest.split_once('%') {
        text.push_str(&escapes::decode(before, Dialect::Quotes));
        let mut chars = after.trim_start_matches(|c| "-+ #.0123456789".contains(c)).chars();
        match chars.next() {
            Some('%') => text.push('%'),
            Some('b') => {
                text.push_str(&escapes::decode(values.next().unwrap_or(""), Dialect::Echo))
            }
            Some('q') => text.push_str(&quoted(values.next().unwrap_or(""))),
            _ => text.extend(values.next()),
        }
        rest = chars.as_str();
    }
    text.push_str(&escapes::decode(rest, Dialect::Quotes));
}

/// `text` as one word of shell code.
pub fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

fn cat(shell: &mut Shell<'_>, call: Call<'_>) -> Option<String> {
    if call.args().is_empty() {
        return shell.input.as_deref().map(String::from);
    }
    let texts = call.args().iter().map(|file| shell.text_of(&file.text));
    let texts: Vec<_> = texts.collect::<Option<_>>()?;
    for file in call.args().iter().filter(|file| file.text != "-") {
        shell.touch(call, Touch::new(AccessKind::Read, file));
    }
    shell.spend(texts.iter().map(|text| text.len()).sum()).then(|| texts.concat())
}

/// Makes up a name that no real file has.
fn mktemp(shell: &mut Shell<'_>, call: Call<'_>) -> String {
    let options = Options::parse(call.args(), "-p --suffix");
    let template = options.operands.first().map(|word| word.text.as_str());
    let name = template.unwrap_or("tmp.").trim_end_matches('X');
    let name = format!("{name}XXXXXX{}{}", call.index, options.value("--suffix").unwrap_or(""));
    let path = match options.value("-p --tmpdir") {
        Some(folder) => format!("{folder}/{name}"),
        None if template.is_some() && !options.has("-t --tmpdir") => name,
        None => {
            let folder = shell.value("TMPDIR").filter(|folder| !folder.is_empty());
            format!("{}/{name}", folder.as_deref().unwrap_or("/tmp").trim_end_matches('/'))
        }
    };
    if let Some(place) = shell.path(&path).filter(|_| !options.has("-u --dry-run")) {
        let is_folder = options.has("-d --directory");
        shell.disk.set(
            &place,
            if is_folder { Change::EmptyFolder } else { Change::File(Some("".into())) },
        );
    }
    path
}

fn basename(args: &[Word]) -> Option<String> {
    let (options, [path, suffix @ ..]) = Options::leading(args, "") else { return None };
    let name = Path::new(&path.text).file_name()?.to_str()?;
    let stem = suffix.first().and_then(|suffix| name.strip_suffix(&suffix.text));
    let name = stem.filter(|stem| !stem.is_empty()).unwrap_or(name);
    (options.flags.is_empty() && !holes::any(name)).then(|| name.to_owned())
}

fn dirname(path: &str) -> Option<String> {
    let (folder, name) = path.trim_end_matches('/').rsplit_once('/').unwrap_or((".", path));
    (!holes::any(name)).then(|| if folder.is_empty() { "/" } else { folder }.to_owned())
}

fn real_path(shell: &mut Shell<'_>, text: &str) -> Option<String> {
    let path = shell.path(text)?;
    let real = shell.machine.real_path(&path).unwrap_or(path);
    Some(holes::scrub(real.to_str()?).into_owned())
}

/// The folder is unknown, but the base name tells which program it is.
fn location(shell: &mut Shell<'_>, program: &str) -> String {
    format!("{}/{program}", shell.unknown("…"))
}
