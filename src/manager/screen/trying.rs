//! Trying a command, path or prompt against the rules, as it is typed.

use ratatui::Frame;
use ratatui::crossterm::event::{KeyCode, KeyEvent};
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::Line;

use super::draw::draw_scrolled;
use super::form::turn;
use super::input::Input;
use super::text::wrap;
use crate::manager::{Attempt, Manager};

const KINDS: [(Attempt, &str, &str); 5] = [
    (Attempt::Command, "Command", "git push --force"),
    (Attempt::Read, "Read", ".env"),
    (Attempt::Edit, "Edit", "a file's path"),
    (Attempt::Write, "Write", "a file's path"),
    (Attempt::Prompt, "Prompt", "what a person might ask"),
];

#[derive(Default)]
pub struct Trying {
    pub input: Input,
    /// An index into [`KINDS`].
    kind: usize,
    verdict: String,
    scroll: usize,
}

impl Trying {
    pub fn press(&mut self, key: KeyEvent) {
        match key.code {
            KeyCode::Tab => self.kind = turn(self.kind, 1, KINDS.len()),
            KeyCode::BackTab => self.kind = turn(self.kind, -1, KINDS.len()),
            KeyCode::Up => self.scroll = self.scroll.saturating_sub(1),
            KeyCode::Down => self.scroll += 1,
            _ => self.input.press(key),
        }
    }

    pub fn check(&mut self, manager: &Manager) {
        self.verdict = match self.input.text().trim() {
            "" => "The verdict appears as you type. Nothing is run.".to_owned(),
            text => manager
                .attempt(KINDS[self.kind].0, text)
                .unwrap_or_else(|error| format!("{error:#}")),
        };
    }

    pub fn draw(&mut self, frame: &mut Frame<'_>, area: Rect) {
        let heights = [Length(1), Length(2), Length(2), Fill(1)];
        let [_, kinds, line, verdict] = Layout::vertical(heights).areas(area);
        let kind =
            |(index, (_, name, _)): (usize, &(Attempt, &str, &str))| match format!(" {name} ") {
                name if index == self.kind => name.reversed(),
                name => name.dim(),
            };
        frame.render_widget(Line::from_iter(KINDS.iter().enumerate().map(kind)), kinds);
        let [prompt, input] = Layout::horizontal([Length(2), Fill(1)]).areas(line);
        frame.render_widget("▸".cyan().bold(), prompt);
        self.input.draw(frame, input, KINDS[self.kind].2, true);

        let lines = self.verdict.lines().flat_map(|line| {
            let (text, style) = (line.trim_start_matches("  "), style(line));
            let indent = &line[..line.len() - text.len()];
            let parts =
                wrap(&format!("{text}\n"), usize::from(area.width).saturating_sub(indent.len()));
            parts.into_iter().map(move |part| Line::styled(format!("{indent}{part}"), style))
        });
        draw_scrolled(frame, verdict, lines.collect(), &mut self.scroll);
    }
}

fn style(line: &str) -> Style {
    match line.split("  ").next().unwrap_or_default() {
        "DENY" => Style::new().red().bold(),
        "PASS" => Style::new().green().bold(),
        "ASK" | "WARN" | "UNDECIDED" => Style::new().yellow().bold(),
        "REWRITE" | "INJECT" | "NUDGE" | "OBSERVE" | "ARM" => Style::new().cyan().bold(),
        _ => Style::new(),
    }
}
