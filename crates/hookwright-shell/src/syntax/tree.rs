//! The syntax tree. Spans refer to the outermost line, also inside nested scripts.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

pub type List = Vec<Chain>;

/// Pipelines joined by `&&` and `||`.
pub struct Chain {
    pub pipelines: Vec<Pipeline>,
    pub background: bool,
}

pub struct Pipeline {
    /// It follows `||`, so it runs when what came before has failed.
    pub is_fallback: bool,
    pub negated: bool,
    pub stages: Vec<Stage>,
}

pub struct Stage {
    pub node: Node,
    pub redirects: Vec<Redirect>,
    pub span: Range<usize>,
}

pub enum Node {
    Simple(Simple),
    Subshell(List),
    Group(List),
    /// An `else` is a last branch with an empty condition.
    If(Vec<Branch>),
    For {
        name: String,
        words: Option<Vec<Word>>,
        body: List,
    },
    While {
        until: bool,
        branch: Branch,
    },
    Case {
        subject: Word,
        arms: Vec<Arm>,
    },
    Function {
        name: String,
        body: Rc<Stage>,
    },
    /// `[[ … ]]`
    Test(Vec<Word>),
    /// `(( … ))`
    Arithmetic(Word),
}

#[derive(Default)]
pub struct Simple {
    pub assignments: Vec<Assignment>,
    pub words: Vec<Word>,
    /// The assignments after `export`, `local` and their kin.
    pub declared: Vec<Assignment>,
}

pub struct Branch {
    pub condition: List,
    pub body: List,
}

pub struct Arm {
    pub patterns: Vec<Word>,
    pub body: List,
    /// It ends in `;&` or `;;&`, so later arms may run too.
    pub goes_on: bool,
}

pub struct Assignment {
    pub name: String,
    pub index: Option<Word>,
    pub append: bool,
    pub value: Value,
    pub span: Range<usize>,
}

pub enum Value {
    Scalar(Word),
    Array(Vec<Word>),
}

pub struct Redirect {
    pub descriptor: u32,
    pub target: Target,
}

pub enum Target {
    Read(Word),
    Write(Word),
    Append(Word),
    /// `>&word`: another descriptor, or a file for both outputs.
    Duplicate(Word),
    HereString(Word),
    /// Filled in when the parser reaches the end of the line.
    Heredoc(Rc<OnceCell<Word>>),
}

#[derive(Default)]
pub struct Word {
    pub parts: Vec<Part>,
    pub span: Range<usize>,
    /// `span` is the word itself, not something around it.
    pub exact: bool,
}

pub enum Part {
    /// Text outside quotes, where braces, `~` and globs are special.
    Bare(String),
    Quoted(String),
    Expansion(Box<Expansion>),
}

pub struct Expansion {
    pub kind: ExpansionKind,
    pub quoted: bool,
    /// How it is shown when its value is unknown.
    pub written: String,
}

pub enum ExpansionKind {
    Parameter(Parameter),
    Command(List),
    /// `<(…)`
    ProcessOutput(List),
    /// `>(…)`
    ProcessInput(List),
    Arithmetic(Word),
    /// A rare form: only the substitutions in it are followed.
    Opaque(Word),
}

#[derive(Default)]
pub struct Parameter {
    pub name: String,
    pub index: Option<Word>,
    /// `#` for the length, `!` for indirection.
    pub prefix: Option<char>,
    /// `:-`, `##`, `//` and so on, or nothing.
    pub operator: &'static str,
    pub operand: Word,
    pub replacement: Word,
}

impl Word {
    /// The text of a word that has no quotes and no expansions.
    pub fn bare(&self) -> Option<&str> {
        match self.parts.as_slice() {
            [Part::Bare(text)] => Some(text),
            _ => None,
        }
    }

    pub fn is_literal(&self) -> bool {
        !self.parts.iter().any(|part| matches!(part, Part::Expansion(_)))
    }
}
