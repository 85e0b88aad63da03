//! The plain cases of code in other languages: `python -c`, `node -e` and their kin.
//!
//! The code is not parsed. Its tokens are searched for well-known calls whose arguments are
//! literals, or variables and path expressions made of literals.

mod effects;
mod functions;
mod tokens;
mod values;

use std::collections::{HashMap, HashSet};

use self::tokens::Token;
use self::values::Value;
use crate::Word;
use crate::shell::{Call, Shell};

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    Python,
    JavaScript,
    Perl,
    Ruby,
    Php,
}

struct Reader<'a, 'b> {
    shell: &'a mut Shell<'b>,
    call: Call<'a>,
    language: Language,
    code: &'a Word,
    arguments: &'a [Word],
    tokens: &'a [Token<'a>],
    at: usize,
    depth: usize,
    variables: HashMap<&'a str, Value>,
    /// The files that the code has read. Writing one of them back is an edit.
    read: HashSet<String>,
}

pub fn follow(
    shell: &mut Shell<'_>,
    call: Call<'_>,
    language: Language,
    code: &Word,
    arguments: &[Word],
) {
    let tokens = tokens::split(&code.text, language);
    if tokens.len() > crate::limits::TOKENS {
        shell.skip(crate::limits::Fault::TooLong);
    }
    let (variables, read) = Default::default();
    let mut reader = Reader {
        shell,
        call,
        language,
        code,
        arguments,
        tokens: &tokens,
        at: 0,
        depth: 0,
        variables,
        read,
    };
    while reader.at < tokens.len() && reader.shell.spend(0) {
        reader.statement();
    }
}

impl<'a> Reader<'a, '_> {
    fn peek(&self, ahead: usize) -> Option<&'a Token<'a>> {
        self.tokens.get(self.at + ahead)
    }

    fn eat(&mut self, mark: char) -> bool {
        let found = self.peek(0) == Some(&Token::Mark(mark));
        self.at += usize::from(found);
        found
    }

    /// Reads an assignment, the head of a loop or an expression, and moves on by at least a token.
    fn statement(&mut self) -> Value {
        match (self.peek(0), self.peek(1), self.peek(2)) {
            (Some(Token::Name(name)), Some(Token::Mark('=')), third)
                if !matches!(third, Some(Token::Mark('=' | '>' | '~'))) =>
            {
                self.at += 2;
                let value = self.expression();
                self.variables.insert(name, value);
                Value::default()
            }
            (Some(Token::Name(name)), Some(Token::Name("in" | "of")), _) if self.follows_for() => {
                self.at += 2;
                let value = self.expression();
                self.variables.insert(name, value);
                Value::default()
            }
            _ => {
                let start = self.at;
                let value = self.expression();
                self.at = self.at.max(start + 1);
                value
            }
        }
    }

    /// Whether the name that comes next is the variable of a loop: `for f`, `for (const f`.
    fn follows_for(&self) -> bool {
        let before = self.at.checked_sub(1).map(|at| &self.tokens[at]);
        matches!(before, Some(Token::Name("for" | "const" | "let" | "var")))
    }
}
