//! Reading and assigning variables.

use std::ops::Bound;
use std::rc::Rc;

use super::{Shell, Variable};
use crate::expand::BLANKS;
use crate::limits::STEP;
use crate::syntax::{Assignment, Value};
use crate::{Word, holes};

impl Shell<'_> {
    /// The value of a parameter, or the items of an array. `None` if nothing is known about it.
    pub fn values(&mut self, name: &str) -> Option<Vec<String>> {
        let values = match (name, name.parse::<usize>()) {
            ("@" | "*", _) => self.scope.arguments.as_ref()?.get(1..).unwrap_or_default().to_vec(),
            ("#", _) => vec![self.scope.arguments.as_ref()?.len().saturating_sub(1).to_string()],
            (_, Ok(at)) => self.scope.arguments.as_ref()?.get(at).cloned().into_iter().collect(),
            ("PWD", _) => vec![self.scope.cwd.as_ref()?.to_string_lossy().into_owned()],
            _ => match self.scope.variables.get(name) {
                Some(variable) => {
                    self.used_guess |= variable.guessed;
                    variable.values.to_vec()
                }
                None if name == "IFS" => vec![BLANKS.into()],
                None => vec![self.inherited(name)?],
            },
        };
        self.spend(values.iter().map(|value| value.len() + STEP).sum()).then_some(values)
    }

    pub fn value(&mut self, name: &str) -> Option<String> {
        self.values(name)?.into_iter().next()
    }

    /// `${!name[@]}`
    pub fn indexes(&mut self, name: &str) -> Option<Vec<String>> {
        let values = self.values(name).filter(|all| !all.iter().any(|it| holes::any(it)))?;
        let prefix = format!("{name}[");
        let names =
            self.scope.variables.range::<str, _>((Bound::Included(&*prefix), Bound::Unbounded));
        let keys = names.map_while(|(name, _)| name.strip_prefix(&prefix)?.strip_suffix(']'));
        let keys: Vec<_> = keys.map(String::from).collect();
        self.spend(keys.iter().map(|key| key.len() + STEP).sum());
        Some(if keys.is_empty() {
            (0..values.len()).map(|at| at.to_string()).collect()
        } else {
            keys
        })
    }

    fn inherited(&self, name: &str) -> Option<String> {
        // The shell sets these for itself.
        let is_own = matches!(name, "_" | "IFS" | "OLDPWD" | "RANDOM" | "SHLVL" | "?" | "$" | "!");
        let value = (!is_own && !self.scope.remote).then(|| self.machine.variable(name))??;
        Some(holes::scrub(&value).into_owned())
    }

    pub fn set(&mut self, name: &str, values: Vec<String>) -> &mut Variable {
        let exported = match self.scope.variables.get(name) {
            Some(variable) => variable.exported,
            None => self.inherited(name).is_some(),
        };
        let exported = exported || self.scope.settings.contains("allexport");
        let variable = self.scope.variables.entry(name.into()).or_default();
        *variable = Variable {
            values: values.into(),
            exported,
            guessed: self.used_guess,
            ..Variable::default()
        };
        variable
    }

    /// Sets the variable in a `NAME=value` word and exports it. False if the word is something else.
    pub fn export(&mut self, word: &Word) -> bool {
        let Some((name, value)) = crate::syntax::split_assignment(&word.text) else { return false };
        let variable = self.set(name, vec![value.to_owned()]);
        (variable.exported, variable.span) = (true, word.span.clone());
        true
    }

    /// Carries out an assignment, and returns it as `NAME=value`.
    pub(super) fn assign(&mut self, assignment: &Assignment) -> Word {
        let values = self.assigned_values(assignment);
        let word = as_word(&assignment.name, &values, assignment.span.clone());
        self.set(&assignment.name, values).span = assignment.span.clone();
        word
    }

    /// The word that `export` or its kin receives. An array is assigned at once, and only named.
    pub(super) fn declared(&mut self, assignment: &Assignment) -> Word {
        if matches!(assignment.value, Value::Array(_)) || assignment.index.is_some() {
            return self.assign(assignment).with_text(&assignment.name);
        }
        as_word(&assignment.name, &self.assigned_values(assignment), assignment.span.clone())
    }

    fn assigned_values(&mut self, assignment: &Assignment) -> Vec<String> {
        let index = assignment.index.as_ref().map(|index| self.expand_text(index));
        let keeps_old = assignment.append || index.is_some();
        let mut values =
            if keeps_old { self.values(&assignment.name).unwrap_or_default() } else { Vec::new() };
        match &assignment.value {
            Value::Array(words) => {
                for Word { text, .. } in self.expand_words(words) {
                    match text.strip_prefix('[').and_then(|rest| rest.split_once("]=")) {
                        Some((key, value)) => values.push(self.keyed(&assignment.name, key, value)),
                        None => values.push(text),
                    }
                }
            }
            Value::Scalar(word) => {
                let text = self.expand_text(word);
                let index = index.as_deref().unwrap_or("0");
                let at = index.parse().ok();
                let is_next = at == Some(values.len());
                match at.and_then(|at: usize| values.get_mut(at)) {
                    Some(value) if assignment.append => value.push_str(&text),
                    Some(value) => *value = text,
                    None if is_next => values.push(text),
                    None => values.push(self.keyed(&assignment.name, index, &text)),
                }
            }
        }
        values
    }

    /// Keeps an item of a sparse or associative array under its own name as well: `map[key]`.
    fn keyed(&mut self, name: &str, key: &str, value: &str) -> String {
        self.set(&format!("{name}[{key}]"), vec![value.to_owned()]).exported = false;
        value.to_owned()
    }

    /// Exports the assignments before a command, and returns what to restore after it.
    pub(super) fn assign_for_one_command(
        &mut self,
        assignments: &[Assignment],
    ) -> Vec<(Rc<str>, Option<Variable>)> {
        let assign = |assignment: &Assignment| {
            let name = assignment.name.as_str();
            let before = self.scope.variables.get(name).cloned();
            let word = self.assign(assignment);
            self.export(&word);
            (name.into(), before)
        };
        assignments.iter().map(assign).collect()
    }

    /// The variables that the line has exported, as `NAME=value`.
    pub(super) fn exported(&self) -> Vec<Word> {
        let variables = self.scope.variables.iter();
        let exported = variables.filter(|(_, it)| it.exported && !it.values.is_empty());
        exported.map(|(name, it)| as_word(name, &it.values, it.span.clone())).collect()
    }

    /// Accounts for code that may have changed any variable.
    pub fn doubt_variables(&mut self) {
        if self.spend(self.scope.weight()) {
            self.scope.variables.values_mut().for_each(|variable| variable.guessed = true);
        }
    }
}

fn as_word(name: &str, values: &[String], span: std::ops::Range<usize>) -> Word {
    Word { span, ..Word::default() }.with_text(format!("{name}={}", values.join(" ")))
}
