//! The plain cases of code in other languages: `python -c`, `node -e` and their kin.
//!
//! The code is not parsed. Its tokens are searched for well-known calls whose arguments are
//! literals, or variables and path expressions made of literals.

mod effects;
mod expressions;
mod functions;
mod statements;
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
    Awk,
}

struct Reader<'a, 'b> {
    shell: &'a mut Shell<'b>,
    call: Call<'a>,
    language: Language,
    code: &'a Word,
    arguments: &'a [Word],
    tokens: &'a [Token<'a>],
    at: usize,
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
    shell.spend(code.text.len());
    if tokens.len() > crate::limits::TOKENS {
        shell.skip(crate::limits::Fault::TooLong);
    }
    let (variables, read) = Default::default();
    let mut reader =
        Reader { shell, call, language, code, arguments, tokens: &tokens, at: 0, variables, read };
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
}
