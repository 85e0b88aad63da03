//! The state that a subshell inherits and cannot change for its parent.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::limits::STEP;
use crate::syntax::Stage;

const MOST_OTHERS: usize = 4;

#[derive(Clone, Default)]
pub struct Scope {
    pub cwd: Option<PathBuf>,
    /// The stack of `pushd`.
    pub folders: Vec<Option<PathBuf>>,
    pub variables: BTreeMap<Rc<str>, Variable>,
    /// What `local` has hidden in the current function.
    pub hidden: Vec<(Rc<str>, Option<Variable>)>,
    /// `$0` onwards, if the line provides them.
    pub arguments: Option<Rc<[String]>>,
    pub functions: BTreeMap<Rc<str>, Function>,
    pub aliases: BTreeMap<Rc<str>, Rc<str>>,
    /// How many loops `break` could leave.
    pub loops: usize,
    /// This is a function or a sourced file.
    pub can_return: bool,
    /// The options of `set -o` and `shopt` that are on, among those that matter here.
    pub settings: BTreeSet<&'static str>,
    /// This is a container or another host, about which the machine knows nothing.
    pub remote: bool,
    /// The folders of this machine that a container sees, each after its path in there.
    pub mounts: Rc<[(PathBuf, PathBuf)]>,
}

#[derive(Clone, Default)]
pub struct Variable {
    /// One value, the items of an array, or none if it is unset.
    pub values: Rc<[String]>,
    pub exported: bool,
    /// The value is one of several that it may have.
    pub guessed: bool,
    /// Those that other branches would have left, up to [`MOST_OTHERS`].
    pub others: Vec<Rc<[String]>>,
    /// Where it was assigned.
    pub span: std::ops::Range<usize>,
}

#[derive(Clone)]
pub struct Function {
    pub body: Rc<Stage>,
    pub exported: bool,
    /// It may not be defined, so that a program of its name would run.
    pub guessed: bool,
}

impl Scope {
    pub fn new(cwd: &Path) -> Self {
        Self { cwd: cwd.is_absolute().then(|| cwd.to_owned()), ..Self::default() }
    }

    pub fn remote() -> Self {
        Self { remote: true, ..Self::default() }
    }

    /// What it costs to copy.
    pub fn weight(&self) -> usize {
        let paths = self.folders.iter().chain([&self.cwd]).flatten();
        let items =
            self.variables.len() + self.functions.len() + self.aliases.len() + self.hidden.len();
        (items + self.folders.len()) * STEP + paths.map(|p| p.as_os_str().len()).sum::<usize>()
    }

    /// Forgets what a new shell would not inherit.
    pub fn keep_exported(&mut self) {
        self.variables.retain(|_, variable| variable.exported);
        self.functions.retain(|_, function| function.exported);
        self.settings.clear();
        self.aliases.clear();
        self.can_return = false;
    }

    /// Goes on with these values where `other` may hold instead, and takes what only it defines.
    pub fn merge(&mut self, other: Self) {
        for (name, variable) in &mut self.variables {
            let theirs = other.variables.get(name);
            variable.guessed |= theirs.is_none_or(|theirs| {
                theirs.guessed || !Rc::ptr_eq(&theirs.values, &variable.values)
            });
            for values in theirs.iter().flat_map(|it| it.others.iter().chain([&it.values])) {
                let is_known = variable
                    .others
                    .iter()
                    .chain([&variable.values])
                    .any(|it| Rc::ptr_eq(it, values));
                if variable.others.len() < MOST_OTHERS && !is_known {
                    variable.others.push(values.clone());
                }
            }
        }
        for (name, variable) in other.variables {
            self.variables.entry(name).or_insert(Variable { guessed: true, ..variable });
        }
        for (name, function) in &mut self.functions {
            function.guessed |= other.functions.get(name).is_none_or(|theirs| theirs.guessed);
        }
        for (name, function) in other.functions {
            self.functions.entry(name).or_insert(Function { guessed: true, ..function });
        }
    }

    pub fn restore(&mut self, saved: Vec<(Rc<str>, Option<Variable>)>) {
        for (name, variable) in saved.into_iter().rev() {
            match variable {
                Some(variable) => self.variables.insert(name, variable),
                None => self.variables.remove(&name),
            };
        }
    }
}
