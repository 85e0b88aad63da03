//! One syntax tree for Python, JavaScript and jq, with only what following a hook needs.

use std::rc::Rc;

use crate::doctor::script::value::Value;

#[derive(Debug, Clone, PartialEq)]
pub enum Expr {
    Literal(Value),
    /// A string with holes, and the code that fills each.
    Template(String, Vec<Expr>),
    /// In jq, the input is the name `.`.
    Name(String),
    /// `a.b` and `a["b"]` alike.
    Member(Box<Expr>, Box<Expr>),
    /// A named argument is an [`Expr::Assign`].
    Call(Box<Expr>, Vec<Expr>),
    /// A member without a key is a spread.
    Object(Vec<(Option<Expr>, Expr)>),
    /// A list or tuple, and any other construct whose operands are all that matters.
    List(Vec<Expr>),
    Spread(Box<Expr>),
    Not(Box<Expr>),
    Binary(&'static str, Box<Expr>, Box<Expr>),
    /// The condition, then the two results.
    Choice(Box<[Expr; 3]>),
    Assign(Box<Expr>, Box<Expr>),
    Function(Rc<Function>),
    /// Python's `[item for … in … if …]`: an [`Expr::Assign`] for each `for`, then the conditions.
    Comprehension(Box<Expr>, Vec<Expr>),
}

#[derive(Debug, PartialEq)]
pub struct Function {
    /// Each is a pattern, or an [`Expr::Assign`] of a default to one.
    pub parameters: Vec<Expr>,
    pub body: Vec<Statement>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Statement {
    pub line: usize,
    pub form: Form,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Form {
    Expr(Expr),
    Block(Vec<Statement>),
    If(Expr, Vec<Statement>, Vec<Statement>),
    /// The head is an [`Expr::Assign`] of the items to their variable, or else a condition.
    Loop(Expr, Vec<Statement>),
    Try {
        body: Vec<Statement>,
        handlers: Vec<Vec<Statement>>,
        /// A handler catches even Python's `sys.exit`, and carries on.
        swallows_exit: bool,
    },
    Define(String, Rc<Function>),
    /// Each local name with the outside name that it stands for.
    Import(Vec<(String, String)>),
    Return(Expr),
    Throw(Expr),
    /// `break` or `continue`.
    Skip,
}

impl Expr {
    pub const UNKNOWN: Self = Self::Literal(Value::Unknown);
    pub const NOTHING: Self = Self::Literal(Value::Nothing);

    pub fn text(text: &str) -> Self {
        Self::Literal(Value::text(text))
    }

    pub fn member(self, key: Self) -> Self {
        Self::Member(self.into(), key.into())
    }

    pub fn assign(self, value: Self) -> Self {
        Self::Assign(self.into(), value.into())
    }

    pub fn binary(self, operator: &'static str, right: Self) -> Self {
        Self::Binary(operator, self.into(), right.into())
    }

    pub fn name(&self) -> Option<&str> {
        if let Self::Name(name) = self { Some(name) } else { None }
    }

    /// A function that returns `body`.
    pub fn lambda(parameters: Vec<Self>, body: Self, line: usize) -> Self {
        let body = vec![Statement { line, form: Form::Return(body) }];
        Self::Function(Rc::new(Function { parameters, body }))
    }
}

impl Form {
    /// A chain of `if`s, from arms with a line, a value (`None` for the default) and a body.
    pub fn switch(subject: &Expr, mut arms: Vec<(usize, Option<Expr>, Vec<Statement>)>) -> Self {
        arms.sort_by_key(|(_, value, _)| value.is_none());
        Self::Block(arms.into_iter().rfold(Vec::new(), |rest, (line, value, body)| match value {
            Some(value) => {
                vec![Statement {
                    line,
                    form: Self::If(subject.clone().binary("==", value), body, rest),
                }]
            }
            None => body,
        }))
    }
}
