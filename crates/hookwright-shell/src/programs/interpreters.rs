//! Shells and the interpreters of other languages: finds the code that they are given.

use crate::inline::{self, Language};
use crate::shell::{Call, Shell, Touch, span_of};
use crate::{AccessKind, Options, Word, holes};

struct Interpreter {
    language: Language,
    valued: &'static str,
    /// Options whose value is code.
    code: &'static str,
    /// Options that make it loop over the lines of its operands.
    loops: &'static str,
}

fn interpreter(program: &str) -> Option<Interpreter> {
    let (language, valued, code, loops) = match program.trim_end_matches(is_version) {
        "python" | "pypy" | "py" => (Language::Python, "-c -m -W -X", "-c", ""),
        "node" | "nodejs" | "tsx" | "ts-node" | "bun" => (
            Language::JavaScript,
            "-e --eval -pe -p --print -r --require --import --input-type",
            "-e --eval -pe -p --print",
            "",
        ),
        "deno" => (Language::JavaScript, "", "", ""),
        "perl" => (Language::Perl, "-e -E -I -i? -M? -m? -F?", "-e -E", "-n -p -a"),
        "ruby" => (Language::Ruby, "-e -I -r -i? -F?", "-e", "-n -p"),
        "php" => (Language::Php, "-r -d", "-r", ""),
        _ => return None,
    };
    Some(Interpreter { language, valued, code, loops })
}

fn is_version(c: char) -> bool {
    c.is_ascii_digit() || c == '.'
}

pub fn is_shell(program: &str) -> bool {
    matches!(program, "sh" | "bash" | "zsh" | "dash" | "ksh" | "ash" | "mksh" | "fish")
}

/// False if the program is no interpreter.
pub fn follow(shell: &mut Shell<'_>, call: Call<'_>) -> bool {
    if is_shell(call.program()) {
        follow_shell(shell, call);
    } else if let Some(interpreter) =
        interpreter(call.program()).filter(|_| !is_package_command(call))
    {
        shell.forked(|shell| interpreter.follow(shell, call));
    } else {
        return false;
    }
    true
}

/// As in `bun install`.
fn is_package_command(call: Call<'_>) -> bool {
    let is_subcommand = |word: &Word| !word.text.starts_with('-') && !word.text.contains('.');
    call.program() == "bun"
        && (call.args().first().is_some_and(is_subcommand)
            || Options::leading(call.args(), "").0.has("--cwd --filter"))
}

/// Besides what it does to its files, its program may start commands.
pub fn awk(shell: &mut Shell<'_>, call: Call<'_>) {
    let Some(row) = super::table::row("awk") else { return };
    let options = row.parse(call.args());
    if let Some(code) = options.operands.first().filter(|_| !options.has("-f --file")) {
        inline::follow(shell, call, Language::Awk, code, &[]);
    }
    row.follow(shell, call, call.args());
}

fn follow_shell(shell: &mut Shell<'_>, call: Call<'_>) {
    let (mut letters, mut args) = (String::new(), call.args());
    while let [word, rest @ ..] = args
        && word.text.starts_with(['-', '+'])
    {
        let is_long = word.text.starts_with("--");
        let takes_value = matches!(&*word.text, "--rcfile" | "--init-file")
            || (!is_long && word.text.contains(['o', 'O']));
        args = rest.get(usize::from(takes_value)..).unwrap_or_default();
        letters.extend(word.text.chars().filter(|_| !is_long && word.text.starts_with('-')));
        if matches!(&*word.text, "-" | "--") {
            break;
        }
    }
    match args {
        // It only checks the syntax.
        _ if letters.contains('n') => {}
        [code, arguments @ ..] if letters.contains('c') => shell.spawn(call, code, arguments),
        [file, ..] if !letters.contains('s') => {
            if shell.text_of(&file.text).is_none() {
                // A rule on `deploy.sh` also means `bash deploy.sh`.
                shell.record(args, span_of(args).unwrap_or_default());
            }
            shell.spawn_file(call, &file.text, args);
        }
        _ => shell.spawn_file(call, "-", &[&call.words[..1], args].concat()),
    }
}

/// Follows a program that may be a script which the line itself has written.
pub fn own_script(shell: &mut Shell<'_>, call: Call<'_>) {
    let file = &call.words[0];
    let Some(text) = file.text.contains('/').then(|| shell.text_of(&file.text)).flatten() else {
        return shell.run_unseen(call);
    };
    let shebang = text.strip_prefix("#!").and_then(|rest| rest.lines().next()).unwrap_or("sh");
    let mut names = shebang.split_whitespace().filter_map(|word| word.rsplit('/').next());
    match names.find(|name| is_shell(name) || interpreter(name).is_some()) {
        Some(name) => {
            let words = [&[file.with_text(name)], call.words].concat();
            follow(shell, Call { words: &words, ..call });
        }
        None => shell.run_unseen(call),
    }
}

impl Interpreter {
    fn follow(&self, shell: &mut Shell<'_>, call: Call<'_>) {
        if let Some(at) = self.module(call.args()) {
            shell.run_program(&call.args()[at..]);
            return;
        }
        let (options, operands) = Options::leading(call.args(), self.valued);
        let pieces = options.named(self.code).filter_map(|it| Some(it.word.with_text(it.value?)));
        let (code, arguments) = match (pieces.collect::<Vec<_>>().as_slice(), operands) {
            ([], [verb, rest @ ..]) if call.program() == "deno" => {
                match (verb.text.as_str(), Options::leading(rest, "").1) {
                    ("eval", [code, arguments @ ..]) => (Some(code.clone()), arguments),
                    ("run", [file, arguments @ ..]) => (shell.code_in(call, &file.text), arguments),
                    _ => (None, rest),
                }
            }
            ([], [file, arguments @ ..]) => (shell.code_in(call, &file.text), arguments),
            ([], []) => (shell.code_in(call, "-"), operands),
            (pieces, _) => (Some(Word::joined(pieces)), operands),
        };
        match code {
            Some(code) if holes::only(&code.text) => shell.evaluates(call.index, &code.text),
            Some(code) => inline::follow(shell, call, self.language, &code, arguments),
            None => {}
        }
        if options.has(self.loops) {
            let kind = if options.has("-i") { AccessKind::Modify } else { AccessKind::Read };
            arguments.iter().for_each(|file| shell.touch(call, Touch::new(kind, file)));
        }
        shell.run_unseen(call);
    }

    /// Where the module of `python -m` stands. The options after it are the module's.
    fn module(&self, args: &[Word]) -> Option<usize> {
        let mut options = args.iter().take_while(|word| word.text.starts_with('-'));
        let at = options.position(|word| word.text == "-m")?;
        (self.language == Language::Python).then_some(at + 1)
    }
}
