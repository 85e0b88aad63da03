//! One line of text that is being typed.

use ratatui::Frame;
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::widgets::Paragraph;

use super::text::{safe, width};

#[derive(Debug, Default)]
pub struct Input {
    text: String,
    /// A byte offset.
    cursor: usize,
}

impl Input {
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Terminals send the line breaks of a paste as carriage returns.
    pub fn insert(&mut self, text: &str) {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        self.text.insert_str(self.cursor, &text);
        self.cursor += text.len();
    }

    pub fn press(&mut self, key: KeyEvent) {
        let (cursor, before) = (self.cursor, &self.text[..self.cursor]);
        let previous = self.text.floor_char_boundary(cursor.saturating_sub(1));
        let next = self.text.ceil_char_boundary(cursor + 1);
        let word = before.trim_end().rfind(' ').map_or(0, |space| space + 1);
        match (key.code, key.modifiers.contains(KeyModifiers::CONTROL)) {
            (KeyCode::Left, _) => self.cursor = previous,
            (KeyCode::Right, _) => self.cursor = next,
            (KeyCode::Home, _) | (KeyCode::Char('a'), true) => self.cursor = 0,
            (KeyCode::End, _) | (KeyCode::Char('e'), true) => self.cursor = self.text.len(),
            (KeyCode::Backspace, _) | (KeyCode::Char('h'), true) => self.erase(previous, cursor),
            (KeyCode::Delete, _) => self.erase(cursor, next),
            (KeyCode::Char('w'), true) => self.erase(word, cursor),
            (KeyCode::Char('u'), true) => self.erase(0, cursor),
            (KeyCode::Char(letter), false) => self.insert(&letter.to_string()),
            _ => {}
        }
    }

    fn erase(&mut self, start: usize, end: usize) {
        self.text.replace_range(start..end, "");
        self.cursor = start;
    }

    /// With the focus, it scrolls to keep the cursor in `area`.
    pub fn draw(&self, frame: &mut Frame<'_>, area: Rect, placeholder: &str, has_focus: bool) {
        let before =
            if has_focus { width(safe(&self.text[..self.cursor]).content.as_ref()) } else { 0 };
        let before = u16::try_from(before).unwrap_or(u16::MAX - area.width);
        let hidden = before.saturating_sub(area.width.saturating_sub(1));
        let shown = if self.text.is_empty() { safe(placeholder).dim() } else { safe(&self.text) };
        frame.render_widget(Paragraph::new(shown).scroll((0, hidden)), area);
        if has_focus {
            frame.set_cursor_position((area.x + (before - hidden), area.y));
        }
    }
}
