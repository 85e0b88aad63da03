//! Arithmetic: decimal numbers, variables, the common operators, and one assignment.

use crate::limits;
use crate::shell::Shell;
use crate::syntax::name_length;

/// A longer expression is not worked out, which also bounds how deep it can be.
const LONGEST: usize = 100;
/// From the loosest binding to the tightest.
const LEVELS: [&str; 6] = ["||", "&&", "== !=", "<= >= < >", "+ -", "* / %"];

impl Shell<'_> {
    /// The value of an expression whose `$` parts are expanded, if it is certain.
    pub fn calculate(&mut self, text: &str) -> Option<i64> {
        let text = text.trim();
        if let Some((name, step, is_after)) = as_step(text) {
            let value = self.number(name).map(|old| old.wrapping_add(step));
            self.store(name, value);
            return value.map(|new| if is_after { new.wrapping_sub(step) } else { new });
        }
        let (name, rest) = text.split_at(name_length(text));
        match rest.trim_start().split_once('=').filter(|_| !name.is_empty()) {
            Some((operator @ ("" | "+" | "-" | "*" | "/" | "%"), right))
                if !right.starts_with('=') =>
            {
                let value = self.evaluate(right).and_then(|right| match operator {
                    "" => Some(right),
                    _ => apply(self.number(name)?, operator, right),
                });
                self.store(name, value);
                value
            }
            _ => self.evaluate(text),
        }
    }

    fn evaluate(&mut self, text: &str) -> Option<i64> {
        let steps = text.contains("++") || text.contains("--");
        let is_workable = !steps && text.len() <= LONGEST && self.spend(text.len() * limits::STEP);
        let mut rest = text;
        let value = is_workable.then(|| self.operation(&mut rest, 0)).flatten();
        let value = value.filter(|_| rest.trim().is_empty() && !self.used_guess);
        if value.is_none() && (steps || text.contains('=')) {
            self.doubt_variables();
        }
        value
    }

    fn operation(&mut self, rest: &mut &str, level: usize) -> Option<i64> {
        let mut value = self.operand(rest)?;
        while let Some((own, operator)) = next_operator(rest).filter(|(own, _)| *own >= level) {
            *rest = &rest.trim_start()[operator.len()..];
            value = apply(value, operator, self.operation(rest, own + 1)?)?;
        }
        Some(value)
    }

    fn operand(&mut self, rest: &mut &str) -> Option<i64> {
        let text = rest.trim_start();
        let length = text.bytes().take_while(|b| b.is_ascii_alphanumeric() || *b == b'_').count();
        let (token, after) = text.split_at_checked(length.max(1))?;
        *rest = after;
        match token {
            "(" => {
                let value = self.operation(rest, 0)?;
                *rest = rest.trim_start().strip_prefix(')')?;
                Some(value)
            }
            "-" => Some(self.operand(rest)?.wrapping_neg()),
            "!" => Some((self.operand(rest)? == 0).into()),
            _ if name_length(token) > 0 => self.number(token),
            _ => decimal(token),
        }
    }

    fn number(&mut self, name: &str) -> Option<i64> {
        decimal(&self.value(name)?).filter(|_| !self.used_guess)
    }

    fn store(&mut self, name: &str, value: Option<i64>) {
        let text = value.map_or_else(|| self.unknown(&format!("${name}")), |it| it.to_string());
        self.set(name, vec![text]);
    }
}

/// For `i++` and its kin: the name, the change, and whether it is made after the value is taken.
fn as_step(text: &str) -> Option<(&str, i64, bool)> {
    let step = |(mark, step)| {
        let after = text.strip_suffix(mark).map(|name| (name, step, true));
        after.or(text.strip_prefix(mark).map(|name| (name, step, false)))
    };
    let found = [("++", 1), ("--", -1)].into_iter().find_map(step);
    found.filter(|(name, ..)| !name.is_empty() && name_length(name) == name.len())
}

fn next_operator(text: &str) -> Option<(usize, &'static str)> {
    let is_next = |operator: &&str| text.trim_start().starts_with(operator);
    LEVELS.iter().enumerate().find_map(|(level, all)| Some((level, all.split(' ').find(is_next)?)))
}

/// A leading 0 would make it octal.
pub fn decimal(text: &str) -> Option<i64> {
    text.parse().ok().filter(|number: &i64| number.to_string() == text)
}

fn apply(left: i64, operator: &str, right: i64) -> Option<i64> {
    Some(match operator {
        "+" => left.wrapping_add(right),
        "-" => left.wrapping_sub(right),
        "*" => left.wrapping_mul(right),
        "/" => left.checked_div(right)?,
        "%" => left.checked_rem(right)?,
        "||" => (left != 0 || right != 0).into(),
        "&&" => (left != 0 && right != 0).into(),
        "==" => (left == right).into(),
        "!=" => (left != right).into(),
        "<=" => (left <= right).into(),
        ">=" => (left >= right).into(),
        "<" => (left < right).into(),
        _ => (left > right).into(),
    })
}
