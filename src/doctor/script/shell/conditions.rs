//! `test`, `[[ ]]` and the patterns of `case`.

use hookwright_shell::syntax;

use super::{Shell, values};
use crate::doctor::script::locate::Word;
use crate::doctor::script::reader::Reader;
use crate::doctor::script::value::Value;

impl Shell<'_, '_> {
    pub(super) fn bash_test(&mut self, words: &[syntax::Word]) -> Value {
        self.bashism("[[ ]]");
        let words = words.iter().filter(|word| !matches!(word.bare(), Some("(" | ")")));
        let words: Vec<_> = words.map(|word| self.whole_word(word)).collect();
        self.test(&words)
    }

    pub(super) fn posix_test(&mut self, words: &[Word]) -> Value {
        if words.iter().any(|word| word.written == "==") {
            self.bashism("== in [ ]");
        }
        let closed = words.last().is_some_and(|word| word.text() == "]");
        self.test(&words[..words.len() - usize::from(closed)])
    }

    fn test(&mut self, words: &[Word]) -> Value {
        for (joints, operator) in [(["||", "-o"], "||"), (["&&", "-a"], "&&")] {
            if let Some(at) = words.iter().position(|word| joints.contains(&word.written.as_str()))
            {
                let left = self.step(|shell| shell.test(&words[..at]));
                let right = self.step(|shell| shell.test(&words[at + 1..]));
                return self.tracer.operate(operator, left, right);
            }
        }
        match words {
            [not, rest @ ..] if not.written == "!" => self.step(|shell| shell.test(rest)).negated(),
            [only] => only.value.clone(),
            [test, operand] if test.text() == "-n" => operand.value.clone(),
            [test, operand] if test.text() == "-z" => operand.value.negated(),
            [_, path] => {
                self.tracer.looked_for.push(path.text().into());
                self.read_file()
            }
            [left, operator, right] => self.compare(left, operator.text(), right),
            _ => Value::from_operands(&values(words)),
        }
    }

    fn compare(&mut self, left: &Word, operator: &str, right: &Word) -> Value {
        match operator {
            "=" | "==" | "-eq" => self.fits_glob(&left.value, right),
            "!=" | "-ne" => self.fits_glob(&left.value, right).negated(),
            "-lt" | "-gt" => {
                let number = |it: &Word| it.text().parse().map_or(it.value.clone(), Value::Number);
                self.tracer.operate(
                    if operator == "-lt" { "<" } else { ">" },
                    number(left),
                    number(right),
                )
            }
            "=~" => {
                // The shell would drop a backslash that the expression needs.
                let is_spelt_out = right.written.contains('\\') && right.value.known().is_some();
                let pattern =
                    if is_spelt_out { &Value::text(&right.written) } else { &right.value };
                left.value.compared(&self.tracer.literal(pattern))
            }
            _ => Value::from_operands([&left.value, &right.value]),
        }
    }

    pub(super) fn fits_glob(&mut self, subject: &Value, pattern: &Word) -> Value {
        let value = self.tracer.literal(&pattern.value);
        match pattern.written.as_str() {
            "*" => Value::Bool(true),
            glob if glob.contains(['*', '?', '[', '(']) => subject.compared(&value),
            _ => self.tracer.operate("==", subject.clone(), value),
        }
    }
}
