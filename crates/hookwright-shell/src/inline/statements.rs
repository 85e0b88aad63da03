//! The statements that give a variable its value: assignments, loops, and the `if` in a loop.

use super::tokens::Token::{self, Mark, Name, Text};
use super::values::Value;
use super::{Language, Reader};
use crate::limits;

/// How far to look for the `for` of a comprehension.
const LONGEST_ITEM: usize = 40;

impl<'a> Reader<'a, '_> {
    /// Moves on by at least a token.
    pub(super) fn statement(&mut self) -> Value {
        match &self.tokens[self.at..] {
            [Name(_), Mark('='), Mark('=' | '>' | '~'), ..] => return self.plain_expression(),
            [Name(name), Mark('='), ..] => self.bind(name, 2),
            [Name(name), Name("in" | "of"), ..] if self.follows_for() => self.bind(name, 2),
            [Name(name), Mark(operator @ ('+' | '/' | '.')), Mark('='), ..] => {
                let old = self.variable(name);
                self.at += 3;
                let added = self.expression();
                let value = if old.is_list {
                    Value::default()
                } else {
                    self.combine(&old, &added, *operator == '/')
                };
                self.variables.insert(name, value);
            }
            [Name("if" | "unless"), condition @ ..] => {
                self.at += 1;
                self.narrow(condition);
            }
            [Text(code), Mark('|'), Name("getline"), ..] | [Mark('|'), Text(code), ..]
                if self.language == Language::Awk && self.previous() != Some(&Mark('|')) =>
            {
                self.at += 2;
                self.run_code(code);
            }
            _ => {
                let value = self.plain_expression();
                if let [Name("as"), Name(name), ..] = &self.tokens[self.at..] {
                    self.variables.insert(name, value.clone());
                }
                return value;
            }
        }
        Value::default()
    }

    fn plain_expression(&mut self) -> Value {
        let start = self.at;
        let value = self.expression();
        self.at = self.at.max(start + 1);
        value
    }

    /// Gives `name` the value of the expression that starts `ahead` tokens on.
    fn bind(&mut self, name: &'a str, ahead: usize) {
        self.at += ahead;
        let value = self.expression();
        self.variables.insert(name, value);
    }

    fn previous(&self) -> Option<&'a Token<'a>> {
        self.tokens[..self.at].last()
    }

    /// Whether the name that comes next is the variable of a loop: `for f`, `for (const f`.
    fn follows_for(&self) -> bool {
        matches!(self.previous(), Some(Name("for" | "const" | "let" | "var")))
    }

    /// A condition picks among the files of a listing. Unless it is plain, which ones is not known.
    fn narrow(&mut self, condition: &[Token<'_>]) {
        let ending = match condition.strip_prefix(&[Mark('(')]).unwrap_or(condition) {
            [
                Name(_),
                Mark('.'),
                Name("endswith" | "endsWith"),
                Mark('('),
                Text(ending),
                Mark(')'),
                Mark(':' | ')' | ']'),
                ..,
            ] => Some(ending),
            _ => None,
        };
        let mut work = 0;
        for value in self.variables.values_mut() {
            work += 1 + value.texts.len();
            let is_listing = value.is_listing;
            value.texts.retain(|text| !is_listing || ending.is_some_and(|it| text.ends_with(it)));
        }
        self.shell.spend(work * limits::STEP / 8);
    }

    /// In `[f(x) for x in items]`, the loop stands after what it repeats, so it is read first.
    pub(super) fn read_comprehension(&mut self) {
        let mut open = 0;
        let is_own_for = |token: &Token<'_>| {
            open += i32::from(matches!(token, Mark('(' | '[')));
            open -= i32::from(matches!(token, Mark(')' | ']')));
            open < 0 || (open == 0 && *token == Name("for"))
        };
        let rest = &self.tokens[self.at..];
        if let Some(ahead) = rest.iter().take(LONGEST_ITEM).position(is_own_for)
            && let [Name("for"), Name(name), Name("in"), ..] = &rest[ahead..]
        {
            let start = self.at;
            self.bind(name, ahead + 3);
            if let [Name("if"), condition @ ..] = &self.tokens[self.at..] {
                self.narrow(condition);
            }
            self.at = start;
        }
    }

    /// In `items.forEach(x => …)`, `x` stands for the items.
    pub(super) fn bind_parameter(&mut self, items: &Value) {
        if let [Mark('('), Name(name), Mark('='), ..]
        | [Mark('('), Mark('('), Name(name), Mark(')'), ..] = &self.tokens[self.at..]
        {
            self.variables.insert(name, items.clone());
        }
    }
}
