//! `patch` and `git apply`, where the line spells out the unified diff.

use crate::AccessKind::{self, Delete, Modify, Replace};
use crate::shell::{Call, Shell, Touch};
use crate::{Options, Word};

pub fn patch(shell: &mut Shell<'_>, call: Call<'_>) {
    let valued = "-p --strip -i --input -d --directory -o --output -r -B -F -z";
    let options = Options::parse(call.args(), valued);
    shell.run_unseen(call);
    if options.has("--dry-run -C --check") {
        return;
    }
    let folder = options.value("-d --directory").unwrap_or(".");
    let cwd = shell.path(folder);
    shell.with(
        |shell| &mut shell.scope.cwd,
        cwd,
        |shell| {
            match (options.named("-o --output").last(), options.operands.first()) {
                (Some(flag), _) if flag.value == Some("-") => {}
                (Some(flag), _) => shell.touch(call, Touch::new(Replace, &flag.value_word())),
                (None, Some(file)) => shell.touch(call, Touch::new(Modify, file)),
                (None, None) => {
                    // Without `-p`, only the base name is left.
                    let strip = options.value("-p --strip").and_then(|count| count.parse().ok());
                    let file = options.value("-i --input").unwrap_or("-");
                    apply(
                        shell,
                        call,
                        file,
                        strip.unwrap_or(usize::MAX),
                        options.has("-R --reverse"),
                    );
                }
            }
        },
    );
}

pub fn git_apply(shell: &mut Shell<'_>, call: Call<'_>, args: &[Word]) {
    let options = Options::parse(args, "-p -C --directory --exclude --include --whitespace");
    shell.disk.disturbed = true;
    if options.has("--check --stat --numstat --summary --cached --directory --exclude --include") {
        return;
    }
    let strip = options.value("-p").and_then(|count| count.parse().ok()).unwrap_or(1);
    let files = options.operands.iter().map(|word| word.text.as_str());
    for file in files.chain(options.operands.is_empty().then_some("-")) {
        apply(shell, call, file, strip, options.has("-R --reverse"));
    }
}

fn apply(shell: &mut Shell<'_>, call: Call<'_>, file: &str, strip: usize, is_reversed: bool) {
    let Some(diff) = shell.text_of(file).filter(|diff| shell.spend(4 * diff.len())) else { return };
    for (kind, path, added) in changes(&diff) {
        let path = path.splitn(strip.saturating_add(1), '/').last().unwrap_or_default();
        let touch = Touch::new(if is_reversed { Modify } else { kind }, &call.words[0]).at(path);
        shell.touch(call, touch.content(Some(&*added).filter(|_| kind == Modify && !is_reversed)));
    }
}

/// What happens to each file, and the lines that are added to it.
fn changes(diff: &str) -> Vec<(AccessKind, &str, String)> {
    let mut changes: Vec<(_, _, String)> = Vec::new();
    let mut previous = "";
    for line in diff.lines() {
        match (heading(previous, "--- ").zip(heading(line, "+++ ")), changes.last_mut()) {
            (Some((old, "/dev/null")), _) => changes.push((Delete, old, String::new())),
            (Some((_, new)), _) => changes.push((Modify, new, String::new())),
            (None, Some((.., added))) if line.starts_with('+') => added.extend([&line[1..], "\n"]),
            _ => {}
        }
        previous = line;
    }
    changes
}

/// The path in a heading, without the time after it.
fn heading<'a>(line: &'a str, mark: &str) -> Option<&'a str> {
    line.strip_prefix(mark)?.split('\t').next()
}
