//! Fitting other people's text into cells. All of it passes through here, so it stays text.

use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};

use crate::terminal::one_line;

pub fn safe(text: &str) -> Span<'static> {
    Span::raw(one_line(text).into_owned())
}

pub fn width(text: &str) -> usize {
    Span::raw(text).width()
}

/// Exactly `columns` wide: padded, or cut with an ellipsis.
pub fn cell(text: &str, columns: usize) -> Span<'static> {
    let text = one_line(text);
    let shown = match fitting(&text, columns) {
        end if end == text.len() || columns == 0 => text[..end].to_owned(),
        _ => format!("{}…", &text[..fitting(&text, columns - 1)]),
    };
    let padding = " ".repeat(columns.saturating_sub(width(&shown)));
    Span::raw(shown + &padding)
}

/// Lines of at most `columns`, broken after a space where there is one.
pub fn wrap(text: &str, columns: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for line in text.lines().map(one_line) {
        let mut rest = &*line;
        loop {
            let fits = fitting(rest, columns).max(rest.ceil_char_boundary(1));
            let space = rest[..fits].rfind(' ').filter(|_| fits < rest.len());
            let (head, tail) = rest.split_at(space.map_or(fits, |space| space + 1));
            lines.push(head.to_owned());
            rest = tail;
            if rest.is_empty() {
                break;
            }
        }
    }
    lines
}

/// Labels in one column, and their wrapped texts in another.
pub fn table(facts: &[(String, String)], columns: usize) -> Vec<Line<'static>> {
    let labels =
        facts.iter().map(|(label, _)| width(label)).max().unwrap_or_default().clamp(10, 20);
    let mut lines = Vec::new();
    for (label, text) in facts {
        let style = match label.as_str() {
            "Error" => Style::new().red().bold(),
            "Warning" | "Untrusted" | "Read-only" => Style::new().yellow(),
            _ => Style::new().dim(),
        };
        for (index, part) in wrap(text, columns.saturating_sub(labels + 2)).into_iter().enumerate()
        {
            let label = cell(if index == 0 { label } else { "" }, labels).style(style);
            lines.push(Line::from_iter([label, "  ".into(), part.into()]));
        }
    }
    lines
}

/// A rule across the screen, with a title in it.
pub fn divider(title: &str, columns: usize) -> Line<'static> {
    let title = if title.is_empty() { Span::raw("") } else { safe(&format!(" {title} ")).bold() };
    Line::from_iter(["─".dim(), title, "─".repeat(columns).dim()])
}

/// How many bytes of `text` fit into `columns`.
fn fitting(text: &str, columns: usize) -> usize {
    let mut used = 0;
    let overflow = text.char_indices().find(|&(at, letter)| {
        used += width(&text[at..at + letter.len_utf8()]);
        used > columns
    });
    overflow.map_or(text.len(), |(at, _)| at)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_and_control_characters_keep_their_columns() {
        assert_eq!(cell("日本語", 4).content, "日… ");
        assert_eq!(cell("a\x1b", 8).content, "a\\u{1b} ");
        assert_eq!(wrap("one two 日本語日本\n\nend", 8), ["one two ", "日本語日", "本", "", "end"]);
        assert_eq!(wrap("日本", 0), ["日", "本"]);
    }
}
