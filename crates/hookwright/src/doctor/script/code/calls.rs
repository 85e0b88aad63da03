//! What the functions and objects of Python's and Node's own libraries mean for a hook.

use std::rc::Rc;

use super::Language;
use super::follow::Program;
use super::tree::{Expr, Function};
use crate::doctor::among;
use crate::doctor::script::trace::{Act, Sink, Stumble};
use crate::doctor::script::value::{Condition, Object, Value};

const STDIN: [&str; 5] =
    ["sys.stdin", "sys.stdin.buffer", "process.stdin", "Bun.stdin", "Deno.stdin"];
const ENVIRONMENT: [&str; 3] = ["os.environ", "process.env", "Bun.env"];
const TESTS: &str = "test search match fullmatch findall finditer includes startswith endswith \
                     startsWith endsWith has exec fnmatch";
/// Methods that leave a value as good as it was.
const HARMLESS: &str = "strip rstrip trim toString decode encode copy";
const FILE_READS: &str = "read_text read_bytes exists is_file isfile getsize stat readFileSync \
                          readFile existsSync statSync";
const FILE_WRITES: &str = "write_text touch unlink writeFileSync appendFileSync unlinkSync";

/// The arguments of a call, with their names if they have any.
struct Arguments<'e>(Vec<(Option<&'e str>, Value)>);

impl Arguments<'_> {
    fn positional(&self) -> impl Iterator<Item = &Value> {
        self.0.iter().filter(|(name, _)| name.is_none()).map(|(_, value)| value)
    }

    fn nth(&self, index: usize) -> Value {
        self.positional().nth(index).cloned().unwrap_or(Value::Nothing)
    }

    fn named(&self, key: &str) -> Option<&Value> {
        self.0.iter().find(|(name, _)| *name == Some(key)).map(|(_, value)| value)
    }

    fn line(&self) -> Value {
        Value::joined(self.positional().flat_map(|it| [it.clone(), Value::text(" ")]).collect())
    }
}

impl Program<'_, '_> {
    pub fn member(&mut self, object: &Value, key: &Value) -> Value {
        let outside = if let Value::Outside(name) = object { name.as_str() } else { "" };
        match (outside, key) {
            (_, Value::Text(name)) if ENVIRONMENT.contains(&outside) => self.variable(name),
            ("sys.argv", &Value::Number(index)) => self.argument(index - 1),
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

    fn function_in(&self, expr: &Expr) -> Option<Rc<Function>> {
        match expr {
            Expr::Function(function) => Some(function.clone()),
            _ => self.functions.get(expr.name()?).cloned(),
        }
    }

    pub fn call(&mut self, callee: &Expr, exprs: &[Expr]) -> Value {
        let (owner, method) = match callee {
            Expr::Member(owner, key) => (Some(self.value(owner)), self.key(key).spelt()),
            _ => (None, String::new()),
        };
        let callbacks: Vec<_> = exprs.iter().filter_map(|it| self.function_in(it)).collect();
        let arguments = self.arguments(exprs);
        let is_library =
            matches!(&owner, Some(Value::Outside(name)) if name != "self" && name != "this");
        let own_method = self.functions.get(&method).filter(|_| !is_library && method != "get");
        if let Some(function) = own_method.cloned().or_else(|| self.function_in(callee)) {
            return self.enter(&function, &arguments.0);
        }
        let result = match &owner {
            Some(Value::Outside(name)) => self.library(&format!("{name}.{method}"), &arguments),
            Some(_) => None,
            None => match self.value(callee) {
                Value::Outside(name) => self.library(&name, &arguments),
                _ => None,
            },
        };
        let owner = owner.unwrap_or_default();
        let called_back = self.call_backs(&callbacks, &owner, &method, &arguments);
        if let (Expr::Member(place, _), Some(changed)) =
            (callee, self.changed(&owner, &method, &arguments))
        {
            self.bind(place, changed);
        }
        result.or(called_back).unwrap_or_else(|| self.method(&owner, &method, &arguments))
    }

    fn arguments<'e>(&mut self, exprs: &'e [Expr]) -> Arguments<'e> {
        let arguments = exprs.iter().map(|expr| match expr {
            Expr::Assign(name, value) if self.language == Language::Python => {
                (name.name(), self.value(value))
            }
            Expr::Function(_) => (None, Value::Unknown),
            _ => (None, self.value(expr)),
        });
        Arguments(arguments.collect())
    }

    fn call_backs(
        &mut self,
        callbacks: &[Rc<Function>],
        owner: &Value,
        method: &str,
        arguments: &Arguments<'_>,
    ) -> Option<Value> {
        let event = arguments.nth(0);
        let on_failure =
            method == "catch" || event.may_be("error") || event.may_be("uncaughtException");
        let when = if on_failure { Condition::Rescue } else { Condition::Routine };
        let item = if method == "then" { owner.clone() } else { Value::from_operands([owner]) };
        let results: Vec<_> = callbacks.iter().map(|it| self.call_back(it, &item, when)).collect();
        match results.first()? {
            _ if matches!(owner, Value::Outside(_)) && method == "on" => Some(owner.clone()),
            Value::Match if among("some find filter", method) => Some(Value::Match),
            first if method == "then" => Some(first.clone()),
            _ => Some(Value::from_operands(&results)),
        }
    }

    /// What a method that changes its owner leaves of it.
    fn changed(&self, owner: &Value, method: &str, arguments: &Arguments<'_>) -> Option<Value> {
        match owner {
            Value::Object(_) | Value::Either(_) if among("update setdefault pop", method) => {
                Some(Value::Unknown)
            }
            _ if !among("append push add extend", method) => None,
            _ if self.tracer.condition() == Condition::Matched => Some(Value::Derived),
            _ => Some(Value::from_operands(arguments.positional().chain([owner]))),
        }
    }

    fn method(&mut self, owner: &Value, method: &str, arguments: &Arguments<'_>) -> Value {
        if among(FILE_READS, method) {
            self.awaits_event = false;
            self.tracer.record(Act::ReadFile);
            return Value::Unknown;
        }
        if among(FILE_WRITES, method) {
            self.tracer.record(Act::WriteFile);
        }
        let operands = Value::from_operands(arguments.positional().chain([owner]));
        match method {
            "get" => match self.member(owner, &arguments.nth(0)) {
                Value::Null | Value::Outside(_) => Value::Unknown,
                found => found,
            },
            "format" if matches!(owner, Value::Text(_)) => {
                Value::joined(vec![owner.clone(), operands])
            }
            _ if among(HARMLESS, method) => owner.clone(),
            _ if among(TESTS, method) => operands.compared(&Value::Unknown),
            _ => operands,
        }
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
    fn library(&mut self, name: &str, arguments: &Arguments<'_>) -> Option<Value> {
        let (owner, method) = name.rsplit_once('.').unwrap_or(("", name));
        let (first, stream) = (arguments.nth(0), Value::Outside(owner.into()));
        let (sink, printed) = match (owner, method) {
            ("", "print") | ("console", "log" | "info") => {
                (self.sink(arguments.named("file")), arguments.line())
            }
            ("console", _) | ("logging", "error" | "warning" | "critical") => {
                (self.tracer.streams.errors, arguments.line())
            }
            ("json", "dump") => (self.sink(Some(&arguments.nth(1))), first),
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
            ("json", "dumps") | ("JSON", "stringify") | ("", "str" | "String" | "bool" | "any") => {
                first
            }
            ("", "next" | "len" | "list") if first == Value::Match => first,
            ("", "dict") => {
                let mut object = Object { open: first != Value::Nothing, ..Object::default() };
                let named = arguments.0.iter().filter_map(|(name, value)| Some(((*name)?, value)));
                named.for_each(|(name, value)| object.set(name, value.clone()));
                Value::Object(object)
            }
            ("", "require") => self.require(first.known()?),
            ("os", "getenv") | ("os.environ" | "Deno.env", "get") => self.variable(first.known()?),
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
