//! Expressions, as far as they are made of strings, lists, variables and calls.

use super::tokens::Token;
use super::values::{Invocation, Value};
use super::{Language, Reader};
use crate::limits;
use crate::programs::join;

impl<'a> Reader<'a, '_> {
    pub(super) fn expression(&mut self) -> Value {
        if !self.shell.descend() {
            return Value::default();
        }
        let mut value = self.chain();
        loop {
            let is_path = self.eat('/');
            if !is_path && !self.eat('+') {
                break;
            }
            let right = self.chain();
            value = self.combine(&value, &right, is_path);
        }
        self.shell.ascend();
        value
    }

    /// Each text of `left` followed by each of `right`, as text or as a path.
    pub(super) fn combine(&mut self, left: &Value, right: &Value, is_path: bool) -> Value {
        let size =
            |value: &Value| value.texts.iter().map(|it| it.len() + limits::STEP).sum::<usize>();
        if !self.shell.spend(size(left) * right.texts.len() + size(right) * left.texts.len()) {
            return Value::default();
        }
        let pairs = left.texts.iter().flat_map(|left| right.texts.iter().map(move |it| (left, it)));
        let texts = pairs.map(|(left, right)| match is_path {
            true if right.starts_with('/') => right.clone(),
            true => join(left, right),
            false => format!("{left}{right}"),
        });
        let is_listing = left.is_listing || right.is_listing;
        Value { texts: texts.collect(), is_listing, ..Value::default() }
    }

    /// An atom with the calls, members and indexes after it.
    fn chain(&mut self) -> Value {
        let (mut owner, mut name) = ("", "");
        let mut value = match self.peek(0) {
            Some(Token::Name(own)) => {
                self.at += 1;
                name = own;
                self.variable(own)
            }
            _ => self.atom(),
        };
        loop {
            if matches!(name, "forEach" | "map") {
                self.bind_parameter(&value);
            }
            if let Some(arguments) = self.arguments(name) {
                let (arguments, named) = arguments;
                let module = arguments.first().and_then(Value::first).and_then(known_module);
                let module = module.filter(|_| matches!(name, "require" | "__import__"));
                value = self.invoke(Invocation { owner, name, receiver: value, arguments, named });
                (owner, name) = ("", module.unwrap_or("()"));
            } else if !name.is_empty() && self.eat('[') {
                let index = self.peek(0);
                self.items(']');
                (value, name) = (self.element(name, index), "()");
            } else if let (Some(Token::Mark('.')), Some(Token::Name(member))) =
                (self.peek(0), self.peek(1))
            {
                self.at += 2;
                if name == "env" {
                    value = self.shell.value(member).map(Value::one).unwrap_or_default();
                } else if !matches!(self.peek(0), Some(Token::Mark('('))) {
                    value = Value::default();
                }
                (owner, name) = (if name.is_empty() { "()" } else { name }, member);
            } else {
                return value;
            }
        }
    }

    pub(super) fn variable(&mut self, name: &str) -> Value {
        let value = self.variables.get(name).cloned().unwrap_or_default();
        self.shell.spend(value.texts.iter().map(|text| text.len() + limits::STEP).sum());
        value
    }

    /// `argv[1]` or `environ["HOME"]`.
    fn element(&mut self, name: &str, index: Option<&Token<'_>>) -> Value {
        let text = match (name, index) {
            ("argv" | "ARGV", Some(Token::Name(number))) => {
                let at = number
                    .parse::<usize>()
                    .ok()
                    .and_then(|at| at.checked_sub(usize::from(name == "argv")));
                at.and_then(|at| self.arguments.get(at)).map(|word| word.text.clone())
            }
            ("environ" | "env" | "ENV", Some(Token::Text(key))) => self.shell.value(key),
            _ => None,
        };
        text.map(Value::one).unwrap_or_default()
    }

    fn atom(&mut self) -> Value {
        let Some(token) = self.peek(0) else { return Value::default() };
        if matches!(token, Token::Mark(mark) if !"([{".contains(*mark)) {
            return Value::default();
        }
        self.at += 1;
        match token {
            Token::Text(text) => Value::one(text),
            Token::Template(text, opener) => self.fill(text, opener),
            Token::Command(code) => {
                self.run_code(code);
                Value::default()
            }
            Token::Mark('(') => match <[Value; 1]>::try_from(self.items(')').0) {
                Ok([only]) => only,
                Err(items) => self.as_list(items),
            },
            Token::Mark('[') => {
                let items = self.items(']').0;
                self.as_list(items)
            }
            _ => Value::default(),
        }
    }

    fn as_list(&mut self, items: Vec<Value>) -> Value {
        if items.iter().all(|item| item.texts.is_empty()) {
            return Value::default();
        }
        let texts = |item: Value| {
            if item.texts.is_empty() { vec![self.shell.unknown("…")] } else { item.texts }
        };
        Value::list(items.into_iter().flat_map(texts).collect())
    }

    fn fill(&mut self, template: &str, opener: &str) -> Value {
        let (mut value, mut rest) = (Value::one(""), template);
        while let Some((before, after)) = rest.split_once(opener)
            && let Some((name, after)) = after.split_once('}')
        {
            let inserted = self.variable(name);
            value = self.combine(&value, &Value::one(before), false);
            value = self.combine(&value, &inserted, false);
            rest = after;
        }
        self.combine(&value, &Value::one(rest), false)
    }

    /// The arguments of a call of `name`, if one comes next. Perl and Ruby need no parentheses.
    fn arguments(&mut self, name: &str) -> Option<Arguments<'a>> {
        if name.is_empty() || matches!(name, "for" | "in" | "of") {
            return None;
        }
        if self.eat('(') {
            return Some(self.items(')'));
        }
        let is_loose = matches!(self.language, Language::Perl | Language::Ruby) && name != "()";
        let has_string = matches!(
            self.peek(0),
            Some(Token::Text(_) | Token::Template(..) | Token::Name("glob"))
        );
        (is_loose && has_string).then(|| {
            let mut arguments = vec![self.expression()];
            while self.eat(',') {
                arguments.push(self.expression());
            }
            (arguments, Vec::new())
        })
    }

    /// Reads up to `closer`. An item that is more than one expression has no value.
    fn items(&mut self, closer: char) -> Arguments<'a> {
        let (mut items, mut named) = (Vec::new(), Vec::new());
        self.read_comprehension();
        while self.peek(0).is_some() && !self.shell.is_halted() && !self.eat(closer) {
            if self.eat('\n') || self.eat(',') {
                continue;
            }
            if let (Some(Token::Name(name)), Some(Token::Mark('=')), Language::Python) =
                (self.peek(0), self.peek(1), self.language)
            {
                self.at += 2;
                named.push((*name, self.item(closer)));
            } else {
                items.push(self.item(closer));
            }
        }
        (items, named)
    }

    fn item(&mut self, closer: char) -> Value {
        let (mut value, mut count) = (Value::default(), 0);
        let is_inside = |token: &Token<'_>| ![',', closer].map(Token::Mark).contains(token);
        while self.peek(0).is_some_and(is_inside) && !self.shell.is_halted() {
            if !self.eat('\n') {
                (value, count) = (self.statement(), count + 1);
            }
        }
        if count == 1 { value } else { Value::default() }
    }
}

type Arguments<'a> = (Vec<Value>, Vec<(&'a str, Value)>);

fn known_module(name: &str) -> Option<&'static str> {
    let name =
        name.trim_start_matches("node:").trim_end_matches("/promises").trim_end_matches("-extra");
    ["fs", "path", "os", "shutil", "subprocess", "child_process"].into_iter().find(|it| *it == name)
}
