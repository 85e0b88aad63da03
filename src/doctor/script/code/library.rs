//! What the functions and objects of Python's and Node's own libraries mean for a hook.

use super::Language;
use super::calls::Arguments;
use super::follow::Program;
use crate::doctor::among;
use crate::doctor::script::trace::{Act, Sink, Stumble};
use crate::doctor::script::value::{Object, Value};

const STDIN: [&str; 5] =
    ["sys.stdin", "sys.stdin.buffer", "process.stdin", "Bun.stdin", "Deno.stdin"];
const ENVIRONMENT: [&str; 3] = ["os.environ", "process.env", "Bun.env"];

impl Program<'_, '_> {
    pub fn member(&mut self, object: &Value, key: &Value) -> Value {
        let outside = if let Value::Outside(name) = object { name.as_str() } else { "" };
        match (outside, key) {
            (_, Value::Text(name)) if ENVIRONMENT.contains(&outside) => self.variable(name),
            ("sys.argv", &Value::Number(index)) => self.argument(index - 1),
            ("sys.argv", Value::Unknown) if self.arguments.is_empty() => self.argument(0),
            ("process.argv", &Value::Number(index)) => self.argument(index - 2),
            ("", Value::Text(name)) if name == "length" && *object == Value::Match => Value::Match,
            ("", Value::Text(name)) if name == "length" => Value::from_operands([object]),
            _ => match key.known() {
                Some(key) => self.tracer.member(object, key),
                None => Value::from_operands([object, key]),
            },
        }
    }

    fn variable(&mut self, name: &str) -> Value {
        self.environment.get(name).cloned().unwrap_or_else(|| {
            self.tracer.record(Act::ReadUnset(name.into()));
            Value::Unknown
        })
    }

    fn argument(&mut self, index: i64) -> Value {
        let given = usize::try_from(index).ok().map(|index| self.arguments.get(index));
        if given == Some(None) && self.arguments.is_empty() {
            self.tracer.record(Act::ReadMissingArgument);
        }
        given.flatten().cloned().unwrap_or_default()
    }

    pub fn has_argument(&self, wanted: &Value) -> Value {
        let tests = self.arguments.iter().map(|given| given.equals(wanted));
        tests.fold(Value::Bool(false), Value::or)
    }

    pub fn import(&mut self, local: &str, name: &str) {
        let module = name.split('.').next().unwrap_or_default();
        let beside = self.tracer.at.file.as_ref().map(|script| script.with_file_name(module));
        if beside.is_some_and(|it| it.is_dir() || it.with_extension("py").is_file()) {
            self.tracer.gap(format!("its module {module} was not followed"));
        }
        self.tracer.variables.insert(local.into(), Value::Outside(name.into()));
    }

    fn require(&mut self, module: &str) -> Value {
        let script = self.tracer.at.file.as_ref().filter(|_| module.starts_with('.'));
        if let Some(path) = script.map(|script| script.with_file_name(module)) {
            let named = |end| std::fs::exists(format!("{}{end}", path.display())).unwrap_or(true);
            let found = ["", ".js", ".cjs", ".json", ".ts"].into_iter().any(named);
            if found || path.with_extension("ts").exists() {
                self.tracer.gap(format!("its module {module} was not followed"));
            } else {
                let missing = Stumble::MissingScript { path, interpreter: Some("node".into()) };
                self.tracer.stumble(missing, self.tracer.exit_fate);
            }
        }
        Value::Outside(module.trim_start_matches("node:").trim_end_matches("/promises").into())
    }

    /// The input, if `stream` is standard input.
    pub fn read_stream(&mut self, stream: &Value) -> Option<Value> {
        let is_stdin = match stream {
            Value::Outside(name) => STDIN.contains(&name.as_str()),
            _ => *stream == Value::Number(0) || stream.known() == Some("/dev/stdin"),
        };
        let input = is_stdin.then(|| self.tracer.read_input())?;
        self.awaits_event = input.is_whole_event();
        Some(input)
    }

    pub fn exit(&mut self, code: Value) {
        if matches!(code, Value::Text(_)) && self.language == Language::Python {
            self.tracer.print(self.tracer.streams.errors, code);
            return self.tracer.exit(&Value::Number(1));
        }
        self.tracer.exit(&code);
    }

    pub fn lose_output(&mut self) {
        self.tracer.gap("it redirects its own output".into());
        self.tracer.streams.output = Sink::File;
    }

    fn sink(&self, stream: Option<&Value>) -> Sink {
        match stream {
            None => self.tracer.streams.output,
            Some(Value::Outside(name)) if name.contains("stdout") => self.tracer.streams.output,
            Some(Value::Outside(name)) if name.contains("stderr") => self.tracer.streams.errors,
            Some(Value::Number(1)) => self.tracer.streams.output,
            Some(Value::Number(2)) => self.tracer.streams.errors,
            Some(_) => Sink::File,
        }
    }

    /// The result of the library function `name`, if it is one that matters.
    pub fn library(&mut self, name: &str, arguments: &Arguments<'_>) -> Option<Value> {
        let (owner, method) = name.rsplit_once('.').unwrap_or(("", name));
        let (first, stream) = (arguments.nth(0), Value::Outside(owner.into()));
        let (sink, printed) = match (owner, method) {
            ("", "print") | ("console", "log" | "info") => {
                (self.sink(arguments.named("file")), arguments.line())
            }
            ("console", _) | ("logging", "error" | "warning" | "critical") => {
                (self.tracer.streams.errors, arguments.line())
            }
            ("json", "dump") => {
                (self.sink(arguments.named("fp").or(Some(&arguments.nth(1)))), first.into_json())
            }
            ("fs", "writeSync") | ("os", "write") => (self.sink(Some(&first)), arguments.nth(1)),
            (_, "write") => (self.sink(Some(&stream)), first),
            _ => return self.quiet_library(owner, method, arguments),
        };
        self.tracer.print(sink, printed);
        Some(Value::Unknown)
    }

    fn quiet_library(
        &mut self,
        owner: &str,
        method: &str,
        arguments: &Arguments<'_>,
    ) -> Option<Value> {
        let first = arguments.nth(0);
        Some(match (owner, method) {
            ("" | "sys" | "process" | "Deno", "exit") | ("os", "_exit") => {
                self.exit(first);
                Value::Unknown
            }
            ("json", "load") => self.read_stream(&first).unwrap_or_default(),
            ("json", "loads") | ("JSON", "parse") => {
                let is_event = std::mem::take(&mut self.awaits_event);
                if is_event { Value::whole_event() } else { parsed(first) }
            }
            ("json", "dumps") | ("JSON", "stringify") => first.into_json(),
            ("", "str" | "String" | "bool" | "any") => first,
            ("", "len") if first == Value::Outside("sys.argv".into()) => {
                Value::Number(self.arguments.len() as i64 + 1)
            }
            ("process.argv", "includes") => self.has_argument(&first),
            ("process.argv", "slice") if self.arguments.is_empty() => self.argument(0),
            ("", "next" | "len" | "list") if first == Value::Match => first,
            ("", "dict") => {
                let mut object = Object { open: first != Value::Nothing, ..Object::default() };
                let named = arguments.0.iter().filter_map(|(name, value)| Some(((*name)?, value)));
                named.for_each(|(name, value)| object.set(name, value.clone()));
                Value::Object(object)
            }
            ("contextlib", "redirect_stdout") => {
                self.lose_output();
                Value::Unknown
            }
            ("", "require") => self.require(first.known()?),
            ("os", "getenv") | ("os.environ" | "Deno.env", "get") => self.variable(first.known()?),
            // Whether an exclusive creation succeeds tells whether the file was there.
            ("os", "open") => {
                self.tracer.record(Act::WriteFile);
                self.method(&first, "exists", arguments)
            }
            ("", "open") => {
                let writes =
                    arguments.nth(1).known().is_some_and(|mode| mode.contains(['w', 'a', 'x']));
                self.tracer.record(if writes { Act::WriteFile } else { Act::ReadFile });
                if first == Value::Number(0) {
                    Value::Outside(STDIN[0].into())
                } else {
                    Value::Unknown
                }
            }
            ("fs", "readFileSync" | "readFile")
                if first == Value::Outside("process.stdin.fd".into()) =>
            {
                self.read_stream(&Value::Number(0))?
            }
            ("fs", "readFileSync" | "readFile") | ("stream/consumers", _) => self
                .read_stream(&first)
                .unwrap_or_else(|| self.method(&first, "readFile", arguments)),
            (_, "on" | "once") if !first.may_be("data") => return None,
            (_, "read" | "readline" | "readlines" | "text" | "json" | "on") => {
                let stream = Value::Outside(owner.into());
                self.read_stream(&stream)
                    .map(|input| if method == "on" { stream } else { input })?
            }
            ("process.stdin", "setEncoding") => Value::Outside(owner.into()),
            ("subprocess" | "child_process", _) | ("os", "system") => {
                let uses_shell =
                    among("system exec execSync", method) || arguments.named("shell").is_some();
                self.tracer.trace.runs_event |= uses_shell && first.known().is_none();
                self.tracer.record(Act::Run(first.spelt()));
                Value::Unknown
            }
            _ => self.method(&Value::Unknown, method, arguments),
        })
        .filter(|result| *result != Value::Unknown)
    }
}

/// What parsing `text` as JSON gives. A field of the event that holds JSON has fields of its own.
fn parsed(text: Value) -> Value {
    if text.is_whole_event() { text } else { Value::from_operands([&text]) }
}
