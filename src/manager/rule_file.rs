//! Cutting one rule out of the text of a rule file.

use toml::de::{DeTable, DeValue};
use toml::{Spanned, Table};

/// `text` without the lines of the rule `name` and the comment right above them.
/// `None` if that would change anything else.
pub fn without(text: &str, name: &str) -> Option<String> {
    let body = text.trim_start_matches('\u{feff}');
    let root = DeTable::parse(body).ok()?;
    let (key, rule) = root.get_ref().get("rules")?.get_ref().as_table()?.get_key_value(name)?;

    let start = body[..key.span().start].rfind('\n').map_or(0, |at| at + 1);
    let above = body[..start].split_inclusive('\n').rev();
    let comment = above.take_while(|line| line.starts_with('#') && !line.starts_with("#:"));
    let before = &body[..start - comment.map(str::len).sum::<usize>()];
    let after = body[end_of(rule)..].split_once('\n').map_or("", |(_, after)| after);

    // One blank line goes with it: the next, or at the end of the file the previous.
    let blank = |line: &&str| line.trim().is_empty();
    let (before, after) = match after.split_inclusive('\n').next() {
        Some(line) => (before, &after[Some(line).filter(blank).map_or(0, str::len)..]),
        None => {
            let last = before.split_inclusive('\n').next_back().filter(blank);
            (&before[..before.len() - last.map_or(0, str::len)], after)
        }
    };
    let rest = [before, after].concat();
    let is_exact = content(&rest, None)? == content(body, Some(name))?;
    is_exact.then(|| [&text[..text.len() - body.len()], &rest].concat())
}

fn end_of(value: &Spanned<DeValue<'_>>) -> usize {
    let inner = match value.get_ref() {
        DeValue::Table(table) => table.values().map(end_of).max(),
        DeValue::Array(items) => items.iter().map(end_of).max(),
        _ => None,
    };
    value.span().end.max(inner.unwrap_or_default())
}

/// What a file says, but for the rule `left_out`.
fn content(text: &str, left_out: Option<&str>) -> Option<Table> {
    let mut file: Table = text.parse().ok()?;
    let rules = file.entry("rules").or_insert(Table::new().into()).as_table_mut()?;
    rules.retain(|name, _| Some(name) != left_out);
    Some(file)
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILE: &str = "#:schema s.json\n# About a.\n[rules.a]\nx = '''\n[rules.b]\n''' # end\n\n\
        [rules.\"b.c\"]\ny = [\n  1,\n]\n[[rules.\"b.c\".cases]]\nz = 1\n\n# About d.\n[rules.d]\nx = 1\n";

    #[test]
    fn only_the_rule_and_its_comment_go() {
        let cut = |from: &str, to: &str| {
            let (start, end) = (FILE.find(from).unwrap(), FILE.rfind(to).unwrap() + to.len());
            [&FILE[..start], &FILE[end..]].concat()
        };
        let cases = [
            ("a", cut("# About a", "# end\n\n")),
            ("b.c", cut("[rules.\"b.c\"]", "z = 1\n\n")),
            ("d", cut("\n# About d", "x = 1\n")),
        ];
        let saved_on_windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
        for (name, expected) in cases {
            assert_eq!(without(&saved_on_windows(FILE), name), Some(saved_on_windows(&expected)));
            assert_eq!(without(FILE, name), Some(expected));
        }
    }

    #[test]
    fn a_rule_that_is_woven_into_others_is_left_alone() {
        assert_eq!(without("[rules.a]\nx = 1\n[rules.b]\n[rules.a.when]\ny = 1\n", "a"), None);
        assert_eq!(without("rules = { a = {}, b = {} }\n", "a"), None);
    }
}
