//! Parameter expansion: `$name`, `${name:-default}`, `${name%.rs}` and the rest.

use super::fields::Fields;
use crate::pattern::Pattern;
use crate::shell::Shell;
use crate::syntax::{Expansion, Parameter};
use crate::{holes, programs};

/// Edits try every substring, so a longer value becomes unknown instead.
const LONGEST_EDITED: usize = 256;

impl Shell<'_> {
    pub(super) fn parameter(&mut self, parameter: &Parameter, whole: &Expansion, out: &mut Fields) {
        let index = parameter.index.as_ref().map(|index| self.expand_text(index));
        let selector = index.as_deref().unwrap_or(&parameter.name);
        let is_list = matches!(selector, "@" | "*");
        let values = self.selected(parameter, index.as_deref(), is_list);
        let source = values.as_ref().map(|values| values.concat()).unwrap_or_default();
        let is_set = values.as_ref().is_some_and(|values| {
            if parameter.operator.starts_with(':') {
                !source.is_empty()
            } else {
                !values.is_empty()
            }
        });
        let values = match parameter.operator {
            "" if parameter.prefix == Some('#') => values.and_then(|it| length(&it, is_list)),
            "" => values,
            ":-" | "-" | ":=" | "=" | ":+" | "+" | ":?" | "?" => {
                // What the machine does not know is most likely not set.
                self.used_guess |= values.is_none();
                if is_set == parameter.operator.ends_with('+') {
                    return self.use_operand(parameter, whole, out);
                }
                if holes::any(&source) || values.is_none() {
                    self.expand_text(&parameter.operand);
                }
                if is_set { values } else { Some(Vec::new()) }
            }
            _ => self.edited(parameter, values, is_list),
        };
        match values {
            None => out.push_value(&self.unknown_from(&whole.written, &source), whole.quoted),
            Some(values) if !is_list => out.push_value(&values.concat(), whole.quoted),
            Some(values) if selector == "*" && whole.quoted => {
                let separator: String = self.separators().chars().take(1).collect();
                out.push_quoted(&values.join(&separator));
            }
            Some(values) => {
                for (position, value) in values.iter().enumerate() {
                    if position > 0 {
                        out.end_item();
                    }
                    out.push_value(value, whole.quoted);
                }
            }
        }
    }

    /// The items that the name and its index stand for.
    fn selected(
        &mut self,
        parameter: &Parameter,
        index: Option<&str>,
        is_list: bool,
    ) -> Option<Vec<String>> {
        let key = index.map(|index| format!("{}[{index}]", parameter.name));
        if let Some(key) = key.filter(|key| self.scope.variables.contains_key(key.as_str())) {
            return self.values(&key);
        }
        let values = match parameter.prefix {
            Some('!') if index.is_some() => self.indexes(&parameter.name).filter(|_| is_list)?,
            Some('!') => self.value(&parameter.name).and_then(|name| self.values(&name))?,
            _ => self.values(&parameter.name)?,
        };
        if is_list {
            return Some(values);
        }
        let index = index.unwrap_or("0");
        let at: isize = index.parse().ok().or_else(|| self.calculate(index)?.try_into().ok())?;
        let at = if at < 0 { values.len().checked_add_signed(at)? } else { at.unsigned_abs() };
        // An unknown item may stand for any number of them.
        let is_placed = values.iter().take(at).all(|value| !holes::any(value));
        is_placed.then(|| values.into_iter().nth(at).into_iter().collect())
    }

    fn use_operand(&mut self, parameter: &Parameter, whole: &Expansion, out: &mut Fields) {
        if parameter.operator.ends_with('?') {
            self.expand_text(&parameter.operand);
            out.push_quoted(&self.unknown(&whole.written));
        } else if parameter.operator.ends_with('=') {
            let value = self.expand_text(&parameter.operand);
            out.push_value(&value, whole.quoted);
            self.set(&parameter.name, vec![value]);
        } else if let Some(text) = parameter.operand.bare().filter(|text| !text.starts_with('~')) {
            out.push_value(text, whole.quoted);
        } else {
            out.push_value("", whole.quoted);
            self.expand_into(&parameter.operand, out);
        }
    }

    fn edited(
        &mut self,
        parameter: &Parameter,
        values: Option<Vec<String>>,
        is_list: bool,
    ) -> Option<Vec<String>> {
        let operand = self.expand_pattern(&parameter.operand);
        let replacement = self.expand_text(&parameter.replacement);
        let is_workable = |text: &String| text.len() <= LONGEST_EDITED && !holes::any(text);
        let mut values =
            values.filter(|values| values.iter().chain([&operand]).all(is_workable))?;
        if parameter.operator == ":" && is_list {
            if parameter.index.is_none() {
                values.insert(0, self.value("0").unwrap_or_default());
            }
            return slice(&values, &operand).map(<[String]>::to_vec);
        }
        let pattern = Pattern::new(&operand);
        let searches = matches!(parameter.operator, "/" | "//");
        let edit = |value: &String| {
            let tries = value.len() * if searches { value.len() / 4 + 1 } else { 1 };
            self.spend(tries * pattern.cost(value) + value.len() * replacement.len())
                .then_some(())?;
            match parameter.operator {
                "@" if operand == "Q" => Some(programs::quoted(value)),
                "@" => None,
                ":" => Some(slice(&value.chars().collect::<Vec<_>>(), &operand)?.iter().collect()),
                operator => Some(edit(value, operator, &pattern, &replacement)),
            }
        };
        values.iter().map(edit).collect()
    }
}

fn length(values: &[String], is_list: bool) -> Option<Vec<String>> {
    let text = values.concat();
    let length = if is_list { values.len() } else { text.chars().count() };
    (!holes::any(&text)).then(|| vec![length.to_string()])
}

/// `bounds` is `offset` or `offset:length`. Negative numbers count from the end.
fn slice<'a, T>(items: &'a [T], bounds: &str) -> Option<&'a [T]> {
    let position = |text: &str, from: usize| {
        let number: isize = text.trim().parse().ok()?;
        let base = if number < 0 { items.len() } else { from };
        Some(base.checked_add_signed(number)?.min(items.len()))
    };
    let (offset, length) = bounds.split_once(':').map_or((bounds, None), |(o, l)| (o, Some(l)));
    let start = position(offset, 0)?;
    items.get(start..length.map_or(Some(items.len()), |length| position(length, start))?)
}

fn edit(value: &str, operator: &str, pattern: &Pattern, replacement: &str) -> String {
    let cuts = || (0..=value.len()).filter(|at| value.is_char_boundary(*at));
    let mut prefixes = cuts().filter(|at| pattern.matches(&value[..*at]));
    let mut suffixes = cuts().filter(|at| pattern.matches(&value[*at..]));
    let first = value.chars().next().map_or(0, char::len_utf8);
    let edited = match operator {
        "#" => prefixes.next().map(|at| value[at..].to_owned()),
        "##" | "/#" => prefixes.next_back().map(|at| [replacement, &value[at..]].concat()),
        "%" => suffixes.next_back().map(|at| value[..at].to_owned()),
        "%%" | "/%" => suffixes.next().map(|at| [&value[..at], replacement].concat()),
        "^^" => Some(value.to_uppercase()),
        ",," => Some(value.to_lowercase()),
        "^" => Some(value[..first].to_uppercase() + &value[first..]),
        "," => Some(value[..first].to_lowercase() + &value[first..]),
        _ => Some(replace(value, pattern, replacement, operator == "//")),
    };
    edited.unwrap_or_else(|| value.to_owned())
}

fn replace(value: &str, pattern: &Pattern, replacement: &str, every: bool) -> String {
    let (mut replaced, mut rest) = (String::new(), value);
    while let Some(first) = rest.chars().next() {
        let mut ends = (1..=rest.len()).rev().filter(|at| rest.is_char_boundary(*at));
        match ends.find(|at| pattern.matches(&rest[..*at])) {
            Some(end) if !every => return replaced + replacement + &rest[end..],
            Some(end) => {
                replaced.push_str(replacement);
                rest = &rest[end..];
            }
            None => {
                replaced.push(first);
                rest = &rest[first.len_utf8()..];
            }
        }
    }
    replaced
}
