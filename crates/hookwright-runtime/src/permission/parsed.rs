//! A command line read with the shell parser, but no deeper than Claude Code reads it.

use hookwright_shell::{Command, Machine, analyse};

use super::{Call, Line};

/// Claude Code does not look at what these programs go on to run.
const NOT_SEEN_THROUGH: [&str; 7] = ["sh", "bash", "dash", "zsh", "ksh", "eval", "find"];

struct Home<'a>(&'a Call<'a>);

impl Machine for Home<'_> {
    fn variable(&self, name: &str) -> Option<String> {
        (name == "HOME").then(|| self.0.folders.home.display().to_string())
    }
}

pub(super) fn read_line(text: &str, call: &Call<'_>) -> Line {
    let analysis = analyse(text, call.cwd, &Home(call));
    let opaque = !analysis.gaps.is_empty() || uses_loop_variable(text);
    let mut line = Line { opaque, ..Line::default() };
    let mut hidden = 0..0;
    for command in &analysis.commands {
        if hidden.contains(&command.span.start) {
            continue;
        }
        if NOT_SEEN_THROUGH.contains(&command.program()) {
            hidden = command.span.clone();
        }
        note(command, &mut line);
    }
    line
}

fn note(command: &Command, line: &mut Line) {
    for access in &command.accesses {
        let paths = if access.kind.reads() { &mut line.reads } else { &mut line.writes };
        paths.push(access.path.clone());
    }
    let Some(program) = command.words.first() else { return };
    line.opaque |= !program.known;
    if command.args().iter().any(|word| !word.known) {
        line.open_ended.push(program.text.clone());
    }
    let words: Vec<_> = command.words.iter().map(|word| word.text.as_str()).collect();
    line.commands.push(words.join(" "));
}

/// The parser unrolls a `for` loop, whereas Claude Code gives up on one whose variable is used.
fn uses_loop_variable(text: &str) -> bool {
    let words: Vec<_> = text.split([' ', '\t', '\n', ';', '(']).collect();
    let variable = words.windows(3).find(|words| words[0] == "for" && words[2] == "in");
    variable.is_some_and(|words| {
        text.contains(&format!("${}", words[1])) || text.contains(&format!("${{{}", words[1]))
    })
}
