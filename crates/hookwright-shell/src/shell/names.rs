//! A program whose name hangs on a variable: the other commands that the words may be.

use std::rc::Rc;

use super::Shell;
use crate::syntax::{self, ExpansionKind, Part, Simple};
use crate::{Word, holes};

impl Shell<'_> {
    pub(super) fn other_readings(&mut self, simple: &Simple, words: &[Word]) -> Vec<Vec<Word>> {
        let mut readings = self.with_other_values(simple, words).unwrap_or_default();
        readings.push(self.without_unset_variables(simple, words));
        readings.retain(|words| !words.is_empty());
        readings
    }

    /// After `tool=a; check || tool=b`, `$tool` runs either.
    fn with_other_values(&mut self, simple: &Simple, words: &[Word]) -> Option<Vec<Vec<Word>>> {
        let first = simple.words.get(..1)?;
        let [Part::Expansion(expansion)] = &first[0].parts[..] else { return None };
        let ExpansionKind::Parameter(parameter) = &expansion.kind else { return None };
        let (name, variable) = self.scope.variables.get_key_value(parameter.name.as_str())?;
        if variable.others.is_empty() || !parameter.operator.is_empty() {
            return None;
        }
        let (name, variable) = (name.clone(), variable.clone());
        let args = words.get(self.expand_words(first).len()..)?;
        let read = |values: &Rc<[String]>| {
            self.set(&name, values.to_vec());
            [&self.expand_words(first), args].concat()
        };
        let readings = variable.others.iter().map(read).collect();
        self.scope.variables.insert(name, variable);
        Some(readings)
    }

    /// In `$SUDO rm x` and `rm$SUFFIX x`, the program is `rm` when the variable is not set.
    /// Empty if the program's name hangs on no such variable.
    fn without_unset_variables(&mut self, simple: &Simple, words: &[Word]) -> Vec<Word> {
        if !words.first().is_some_and(|word| holes::any(word.base_name())) {
            return Vec::new();
        }
        let vanishes = |word: &&syntax::Word| matches!(&word.parts[..], [Part::Expansion(it)] if !it.quoted && self.is_unset(&it.kind));
        let vanished = simple.words.iter().take_while(vanishes).count();
        let mut words = words.get(vanished..).unwrap_or_default().to_vec();
        let Some((written, program)) = simple.words.get(vanished).zip(words.first_mut()) else {
            return words;
        };
        let is_plain =
            |part: &Part| !matches!(part, Part::Expansion(it) if !self.is_unset(&it.kind));
        if !program.known && written.parts.iter().all(is_plain) {
            *program = program.with_text(program.text.replace(holes::is_hole, ""));
        } else if vanished == 0 {
            return Vec::new();
        }
        if program.base_name().is_empty() { Vec::new() } else { words }
    }

    fn is_unset(&mut self, kind: &ExpansionKind) -> bool {
        matches!(kind, ExpansionKind::Parameter(parameter)
            if parameter.operator.is_empty() && self.values(&parameter.name).is_none())
    }
}
