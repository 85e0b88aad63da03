//! `xargs` and `parallel`, and the running of one command for many items that `find` shares.

use std::mem;

use super::printing::quoted;
use super::{interpreters, needs_files, spell_out};
use crate::shell::{Call, Shell};
use crate::{Options, Word};

/// With more items than this, one command for all stands in for one command each, where it can.
const MOST_RUNS: usize = 200;

pub fn xargs(shell: &mut Shell<'_>, call: Call<'_>) {
    let valued = "-I -J -i? -n --max-args -L -l? -P --max-procs -d --delimiter -a --arg-file -E \
        -e? -s --max-chars -R -S";
    let (options, command) = Options::leading(call.args(), valued);
    let Some(program) = command.first() else { return shell.print_unknown(call) };
    let placeholder = options.value("-I -J -i --replace");
    let placeholder = placeholder.or(options.has("-i --replace").then_some("{}"));
    let input = input(shell, options.value("-a --arg-file").unwrap_or("-"), needs_files(command));
    if options.value("-L") == Some("1")
        && !options.has("-0 --null -d -I -i")
        && (1..=MOST_RUNS).contains(&input.lines().count())
    {
        for line in input.lines() {
            let items = split_at_blanks(line).into_iter().map(|item| program.with_text(item));
            run(shell, &command.iter().cloned().chain(items).collect::<Vec<_>>());
        }
        return;
    }
    let items = match options.value("-d --delimiter") {
        _ if options.has("-0 --null") => split_at(&input, '\0'),
        Some(delimiter) => split_at(
            &input,
            if delimiter == r"\n" { '\n' } else { delimiter.chars().next().unwrap_or('\n') },
        ),
        None if placeholder.is_some() => split_at(&input, '\n'),
        None => split_at_blanks(&input),
    };
    if items.is_empty() && options.has("-r --no-run-if-empty") && !shell.disk.disturbed {
        return;
    }
    let items: Vec<_> = items.into_iter().map(|item| program.with_text(item)).collect();
    let count = options.value("-n --max-args").and_then(|count| count.parse::<usize>().ok());
    match (placeholder, count) {
        (Some(placeholder), _) => run_for_each(shell, command, placeholder, &items),
        (None, Some(count @ 1..)) if (1..=MOST_RUNS).contains(&items.len()) => {
            items.chunks(count).for_each(|items| run(shell, &[command, items].concat()));
        }
        _ => run(shell, &[command, &items].concat()),
    }
}

pub fn parallel(shell: &mut Shell<'_>, call: Call<'_>) {
    let valued =
        "-j --jobs -P -n -N -I -a --arg-file -S --colsep --delay --timeout --joblog --halt";
    let (options, rest) = Options::leading(call.args(), valued);
    let mut groups = rest.split(|word| word.text == ":::");
    let template = Word::joined(groups.next().unwrap_or_default());
    let mut items: Vec<_> = groups.flatten().map(|word| word.text.clone()).collect();
    if items.is_empty() {
        let input = input(shell, options.value("-a --arg-file").unwrap_or("-"), true);
        items = split_at(&input, if options.has("-0 --null") { '\0' } else { '\n' });
    }
    let placeholder = options.value("-I").unwrap_or("{}");
    let span = crate::shell::span_of(call.words).unwrap_or_default();
    for item in items {
        let text = match &template.text {
            _ if !shell.spend(template.text.len() * item.len()) => return,
            text if text.is_empty() => item,
            text if text.contains(placeholder) => text.replace(placeholder, &quoted(&item)),
            text => format!("{text} {}", quoted(&item)),
        };
        let code = Word { text, span: span.clone(), ..Word::default() };
        shell.with(|shell| &mut shell.input, None, |shell| shell.spawn(call, &code, &[]));
    }
}

fn input(shell: &mut Shell<'_>, file: &str, is_needed: bool) -> String {
    let text = shell.text_of(file).unwrap_or_else(|| shell.unknown("").into());
    let text = if is_needed { spell_out(shell, &text) } else { text.to_string() };
    // Each item becomes a word, and an item may be as short as two bytes.
    if shell.spend(text.len() * 8) { text } else { String::new() }
}

fn split_at(input: &str, delimiter: char) -> Vec<String> {
    input.split(delimiter).filter(|item| !item.is_empty()).map(String::from).collect()
}

pub fn split_at_blanks(input: &str) -> Vec<String> {
    let (mut items, mut item, mut quote) = (Vec::new(), String::new(), None);
    let mut chars = input.chars();
    while let Some(c) = chars.next() {
        match (c, quote) {
            ('\'' | '"', None) => quote = Some(c),
            (_, Some(mark)) if c == mark => quote = None,
            ('\\', None) => item.extend(chars.next()),
            (' ' | '\t' | '\n', None) => items.push(mem::take(&mut item)),
            _ => item.push(c),
        }
    }
    items.push(item);
    items.retain(|item| !item.is_empty());
    items
}

/// Runs `command` once for each item, with the item in place of `placeholder`.
pub fn run_for_each(shell: &mut Shell<'_>, command: &[Word], placeholder: &str, items: &[Word]) {
    let is_embedded = |word: &Word| word.text != placeholder && word.text.contains(placeholder);
    let is_shell = command.first().is_some_and(|word| interpreters::is_shell(word.base_name()));
    let can_batch = !is_shell && !command.iter().any(is_embedded);
    if can_batch && !(1..=MOST_RUNS).contains(&items.len()) {
        return run_for_all(shell, command, placeholder, items);
    }
    // Files may turn up before it runs, so what the command is stays of interest.
    let unknown = command.first().filter(|_| items.is_empty());
    let unknown = unknown.map(|word| word.with_text(shell.unknown("")));
    let length: usize = command.iter().map(|word| word.text.len()).sum();
    for item in items.iter().chain(&unknown) {
        if !shell.spend(length * item.text.len() / placeholder.len().max(1)) {
            return;
        }
        let fill = |word: &Word| match word.text.contains(placeholder) {
            true => word.with_text(word.text.replace(placeholder, &item.text)),
            false => word.clone(),
        };
        run(shell, &command.iter().map(fill).collect::<Vec<_>>());
    }
}

/// Runs `command` once, with all items in place of the first word that is `placeholder`.
pub fn run_for_all(shell: &mut Shell<'_>, command: &[Word], placeholder: &str, items: &[Word]) {
    match command.iter().position(|word| word.text == placeholder) {
        Some(at) => run(shell, &[&command[..at], items, &command[at + 1..]].concat()),
        None => run(shell, command),
    }
}

fn run(shell: &mut Shell<'_>, words: &[Word]) {
    shell.with(|s| &mut s.input, None, |shell| shell.forked(|shell| shell.run_program(words)));
}
