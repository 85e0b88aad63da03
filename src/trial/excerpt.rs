//! A command line with the offending words underlined.

use std::fmt::{self, Write};
use std::ops::Range;

use anstyle::Style;
use ratatui::text::Span;

use crate::terminal::one_line;

/// Writes each line of `command` that holds one of `spans`, and a row of carets under it.
pub fn write(
    out: &mut impl Write,
    command: &str,
    spans: &[Range<usize>],
    style: Style,
) -> fmt::Result {
    let mut start = 0;
    for line in command.split('\n') {
        let mut carets = String::new();
        for (at, c) in line.char_indices() {
            let is_marked = spans.iter().any(|span| span.contains(&(start + at)));
            let width = Span::raw(one_line(&line[at..at + c.len_utf8()])).width();
            carets.extend(std::iter::repeat_n(if is_marked { '^' } else { ' ' }, width));
        }
        if carets.contains('^') {
            writeln!(out, "    {}\n    {style}{}{style:#}", one_line(line), carets.trim_end())?;
        }
        start += line.len() + 1;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn carets_line_up_under_wide_and_escaped_characters() {
        let mut shown = String::new();
        write(&mut shown, "ls\ncat\t日本 .env", &[3..6, 14..18], Style::new()).unwrap();
        assert_eq!(shown, "    cat\\t日本 .env\n    ^^^       ^^^^\n");
    }
}
