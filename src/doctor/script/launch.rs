//! Starting a program: whether it can be, and which script it would read.

use std::path::Path;

use hookwright_shell::base_name;

use super::code::{self, Language};
use super::locate::{Word, change_folder, find_on_path, locate, read};
use super::reader::Reader;
use super::shell;
use super::trace::{Act, Fate, Launch, Stumble};
use super::tracer::{Input, Tracer};
use super::value::Value;
use crate::agents::find_program;

/// Programs that start the command in their arguments.
const WRAPPERS: [&str; 5] = ["env", "timeout", "nohup", "nice", "stdbuf"];
/// Programs that run a script in its own language, after `run` or not.
const RUNNERS: [&str; 9] =
    ["uv", "poetry", "pipenv", "bun", "deno", "npx", "bunx", "tsx", "ts-node"];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Shell,
    Code(Language),
    Other,
}

impl Kind {
    fn of_interpreter(name: &str) -> Option<Self> {
        Some(match name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
            "sh" | "bash" | "dash" | "zsh" | "ksh" => Self::Shell,
            "python" => Self::Code(Language::Python),
            "node" | "nodejs" => Self::Code(Language::JavaScript),
            "ruby" | "perl" | "php" | "lua" | "pwsh" | "fish" => Self::Other,
            _ => return None,
        })
    }

    fn of_extension(path: &str) -> Option<Self> {
        match path.rsplit_once('.')?.1 {
            "py" => Some(Self::Code(Language::Python)),
            "js" | "mjs" | "cjs" | "ts" | "mts" => Some(Self::Code(Language::JavaScript)),
            _ => None,
        }
    }

    /// The options that take the program's text.
    fn inline_flags(self) -> &'static [&'static str] {
        match self {
            Self::Shell => &["-c", "-lc", "-ec", "-euc"],
            Self::Code(Language::Python) => &["-c"],
            _ => &["-e", "--eval", "-ne", "-r", "-Command"],
        }
    }
}

/// Follows a command that is not built into the shell.
pub fn start(tracer: &mut Tracer<'_>, words: &[Word], fate: Fate) -> Value {
    let Some((program, arguments)) = words.split_first() else { return Value::Unknown };
    let name = base_name(program.text());
    tracer.trace.runs_event |= program.value.is_from_event();
    tracer.child(fate, |tracer| {
        let is_path = program.value.spelt().contains('/');
        let path = if is_path { locate(tracer, program, None) } else { None };
        if let Some(path) = path.as_ref().filter(|path| find_program(path).is_none()) {
            tracer.stumble(Stumble::NotExecutable(path.clone()), fate);
        } else if !is_path {
            find_on_path(tracer, program);
        }
        if let Some(kind) = Kind::of_interpreter(name) {
            interpret(tracer, name, kind, arguments);
        } else if WRAPPERS.contains(&name) {
            unwrap(tracer, arguments, fate);
        } else if let Some((at, kind)) = script_of_runner(name, arguments) {
            interpret(tracer, name, kind, &arguments[at..]);
        } else if let Some(path) = path {
            execute(tracer, &path, arguments);
        } else {
            tracer.record(Act::Run(program.written.clone()));
        }
        Value::Unknown
    })
}

fn unwrap(tracer: &mut Tracer<'_>, arguments: &[Word], fate: Fate) {
    for (at, word) in arguments.iter().enumerate() {
        if let ("-C" | "--chdir", [folder, rest @ ..]) = (word.text(), &arguments[at + 1..]) {
            change_folder(tracer, Some(folder));
            return unwrap(tracer, rest, fate);
        }
        let spelt = word.value.spelt();
        let is_option =
            spelt.starts_with(|c: char| c == '-' || c.is_ascii_digit() || c.is_uppercase());
        if let Some((name, _)) = spelt.split_once('=') {
            tracer.variables.insert(name.into(), Value::Unknown);
        } else if !is_option {
            start(tracer, &arguments[at..], fate);
            return;
        }
    }
}

/// In `npx prettier a.js` the script is data, so it counts only where a runner's own words end.
fn script_of_runner(name: &str, arguments: &[Word]) -> Option<(usize, Kind)> {
    let is_own = |word: &Word| {
        let text = word.text();
        word.is_flag()
            || text == "run"
            || RUNNERS.contains(&text)
            || Kind::of_interpreter(text).is_some()
    };
    let at = arguments.iter().position(|word| !is_own(word)).filter(|_| RUNNERS.contains(&name))?;
    Some((at, Kind::of_extension(&arguments[at].value.spelt())?))
}

fn interpret(tracer: &mut Tracer<'_>, name: &str, kind: Kind, arguments: &[Word]) {
    let is_inline = |word: &Word| kind.inline_flags().contains(&word.text());
    let first = arguments.iter().enumerate().position(|(at, word)| {
        let is_value = at > 0
            && arguments[at - 1].text().ends_with(['o', 'W', 'X'])
            && arguments[at - 1].is_flag();
        is_inline(word) || ["-", "-m"].contains(&word.text()) || !(word.is_flag() || is_value)
    });
    match &arguments[first.unwrap_or(arguments.len())..] {
        [flag, code, rest @ ..] if is_inline(flag) => {
            tracer.at.line = code.line;
            tracer.trace.runs_event |= kind == Kind::Shell && code.value.known().is_none();
            follow(tracer, name, kind, &code.value.spelt(), rest);
        }
        [flag, ..] if flag.text() == "-m" => tracer.record(Act::Run(name.into())),
        [script, rest @ ..] if script.text() != "-" => {
            let source = locate(tracer, script, Some(name)).and_then(|path| read(tracer, &path));
            source.inspect(|source| follow(tracer, name, kind, source, rest));
        }
        rest => match std::mem::replace(&mut tracer.streams.input, Input::OwnSource) {
            Input::Piped(Value::Text(code)) => {
                tracer.at.line += 1;
                follow(tracer, name, kind, &code, rest.get(1..).unwrap_or_default());
            }
            _ => {
                tracer.trace.runs_event = true;
                tracer.record(Act::Run(name.into()));
            }
        },
    }
}

/// Follows a file that is started directly, by way of its `#!` line.
fn execute(tracer: &mut Tracer<'_>, path: &Path, arguments: &[Word]) {
    let Some(source) = read(tracer, path) else { return };
    let first_line = source.split('\n').next().unwrap_or_default();
    let mut words = first_line.strip_prefix("#!").unwrap_or("sh").split_whitespace();
    let interpreter = match words.next().unwrap_or("sh") {
        env if base_name(env) == "env" => words.find(|word| !word.starts_with('-')).unwrap_or(env),
        direct => direct,
    };
    let name = base_name(interpreter);
    let by_extension = || Kind::of_extension(&path.to_string_lossy());
    if !first_line.starts_with("#!")
        && (by_extension().is_some() || first_line.contains("#!") && !first_line.contains("sh"))
    {
        return tracer.stumble(Stumble::NoShebang(path.into()), tracer.exit_fate);
    }
    let kind = Kind::of_interpreter(name).or_else(by_extension).unwrap_or(Kind::Other);
    if find_program(interpreter.as_ref()).is_none() {
        let (script, interpreter) = (path.into(), interpreter.into());
        tracer.stumble(Stumble::MissingInterpreter { script, interpreter }, tracer.exit_fate);
    } else if first_line.starts_with("#!") && first_line.ends_with('\r') {
        tracer.stumble(Stumble::CarriageReturns(path.into()), tracer.exit_fate);
    }
    follow(tracer, name, kind, &source, arguments);
}

fn follow(tracer: &mut Tracer<'_>, name: &str, kind: Kind, source: &str, arguments: &[Word]) {
    let (file, source) = (tracer.at.file.clone(), source.trim_start_matches('\u{feff}'));
    let shown =
        file.as_ref().and_then(|it| it.file_name()).map(|it| it.to_string_lossy().into_owned());
    let shown = shown.unwrap_or(format!("its {name} code"));
    let arguments: Vec<_> = arguments.iter().map(|word| word.value.clone()).collect();
    if file.is_some() {
        let is_own = |name: &&String| tracer.surroundings.variables.iter().all(|it| it.0 != **name);
        let own = tracer.variables.keys().filter(is_own).filter(|name| *name != "?");
        let mut variables: Vec<_> =
            own.map(|name| format!("{name}={}", tracer.variables[name].spelt())).collect();
        variables.sort();
        let launch = Launch { source: source.into(), arguments: arguments.clone(), variables };
        tracer.trace.launches.push(launch);
    }
    match (kind, file) {
        (Kind::Shell, Some(file)) if source.contains("\r\n") => {
            tracer.stumble(Stumble::CarriageReturns(file), tracer.exit_fate);
            shell::follow(tracer, name, &source.replace("\r\n", "\n"), &arguments);
        }
        (Kind::Shell, _) => shell::follow(tracer, name, source, &arguments),
        (Kind::Code(language), _) => {
            let source = &source.replace("\r\n", "\n").replace('\r', "\n");
            if let Err(line) = code::follow(tracer, language, source, &arguments) {
                tracer.gap(format!("line {line} of {shown} could not be understood"));
            }
        }
        (Kind::Other, _) => tracer.gap("only shell, Python and JavaScript are understood".into()),
    }
}
