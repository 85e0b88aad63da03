//! The form for a new hook.

use ratatui::Frame;
use ratatui::crossterm::event::{KeyCode, KeyEvent};
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Text};

use super::input::Input;
use super::text::{safe, wrap};
use crate::manager::{Destination, Draft, Field, Manager, Remark, Row};

const FIELDS: [(Field, &str); 5] = [
    (Field::File, "File"),
    (Field::Event, "Event"),
    (Field::Matcher, "Tools"),
    (Field::Command, "Command"),
    (Field::Async, "Blocking"),
];

pub struct Form {
    destinations: Vec<Destination>,
    destination: usize,
    event: usize,
    matcher: Input,
    command: Input,
    is_detached: bool,
    /// An index into [`FIELDS`].
    focus: usize,
    remarks: Vec<Remark>,
    /// Until then, nobody is told off for a command that they have yet to type.
    was_submitted: bool,
}

impl Form {
    pub fn new(destinations: Vec<Destination>) -> Option<Self> {
        (!destinations.is_empty()).then(|| Self {
            destinations,
            destination: 0,
            event: 0,
            matcher: Input::default(),
            command: Input::default(),
            is_detached: false,
            focus: 0,
            remarks: Vec::new(),
            was_submitted: false,
        })
    }

    pub fn is_at_end(&self) -> bool {
        matches!(self.field(), Field::Command | Field::Async)
    }

    pub fn press(&mut self, key: KeyEvent) {
        match (key.code, self.field()) {
            (KeyCode::Down | KeyCode::Tab | KeyCode::Enter, _) => {
                self.focus = turn(self.focus, 1, FIELDS.len())
            }
            (KeyCode::Up | KeyCode::BackTab, _) => self.focus = turn(self.focus, -1, FIELDS.len()),
            (_, Field::Matcher) => self.matcher.press(key),
            (_, Field::Command) => self.command.press(key),
            (KeyCode::Left, _) => self.choose(-1),
            (KeyCode::Right | KeyCode::Char(' '), _) => self.choose(1),
            _ => {}
        }
    }

    pub fn paste(&mut self, text: &str) {
        match self.field() {
            Field::Matcher => self.matcher.insert(text),
            Field::Command => self.command.insert(text),
            _ => {}
        }
    }

    pub fn check(&mut self, manager: &Manager) {
        self.remarks = manager.check(self.to(), &self.draft());
        if self.command.text().is_empty() && !self.was_submitted {
            self.remarks.retain(|remark| remark.field != Field::Command);
        }
    }

    /// `None` if a remark stands in the way. Its field then has the focus.
    pub fn submit(&mut self, manager: &Manager) -> Option<anyhow::Result<Row>> {
        self.was_submitted = true;
        self.check(manager);
        let Some(remark) = self.remarks.iter().find(|remark| remark.blocks) else {
            return Some(manager.add(self.to(), &self.draft()));
        };
        self.focus = FIELDS.iter().position(|(field, _)| *field == remark.field)?;
        None
    }

    fn field(&self) -> Field {
        FIELDS[self.focus].0
    }

    fn to(&self) -> &Destination {
        &self.destinations[self.destination]
    }

    fn draft(&self) -> Draft {
        Draft {
            event: self.to().events[self.event].name.to_owned(),
            matcher: self.matcher.text().to_owned(),
            command: self.command.text().to_owned(),
            is_detached: self.is_detached,
        }
    }

    fn choose(&mut self, step: isize) {
        match self.field() {
            Field::File => {
                let event = self.draft().event;
                self.destination = turn(self.destination, step, self.destinations.len());
                self.event =
                    self.to().events.iter().position(|it| it.name == event).unwrap_or_default();
            }
            Field::Event => self.event = turn(self.event, step, self.to().events.len()),
            _ => self.is_detached = !self.is_detached,
        }
    }

    pub fn draw(&self, frame: &mut Frame<'_>, area: Rect) {
        let [_, mut rest] = Layout::vertical([Length(1), Fill(1)]).areas(area);
        for (field, label) in FIELDS {
            let below = self.below(field, area.width.saturating_sub(12).into());
            let heights = [Length(1), Length(below.height() as u16), Length(1), Fill(1)];
            let [line, lines, _, next] = Layout::vertical(heights).areas(rest);
            let columns = Layout::horizontal([Length(12), Fill(1)]);
            let ([name, value], [_, lines]) = (columns.areas(line), columns.areas(lines));
            let has_focus = field == self.field();
            let label = if has_focus {
                format!("▸ {label}").cyan().bold()
            } else {
                format!("  {label}").into()
            };
            frame.render_widget(label, name);
            self.draw_value(frame, value, field);
            frame.render_widget(below, lines);
            rest = next;
        }
    }

    fn draw_value(&self, frame: &mut Frame<'_>, area: Rect, field: Field) {
        let has_focus = field == self.field();
        let choice = match field {
            Field::Matcher => return self.matcher.draw(frame, area, "all", has_focus),
            Field::Command => return self.command.draw(frame, area, "…", has_focus),
            Field::File => &self.to().file,
            Field::Event => self.to().events[self.event].name,
            Field::Async if self.is_detached => "no",
            Field::Async => "yes",
        };
        let choice = if has_focus { safe(choice).bold() } else { safe(choice) };
        frame.render_widget(Line::from_iter(["‹ ".dim(), choice, " ›".dim()]), area);
    }

    /// The first remark on a field, or else its hint.
    fn below(&self, field: Field, columns: usize) -> Text<'static> {
        let text = |text: &str| Text::from_iter(wrap(text, columns).into_iter().take(4));
        match self.remarks.iter().find(|remark| remark.field == field) {
            Some(remark) if remark.blocks => text(&remark.message).red(),
            Some(remark) => text(&remark.message).yellow(),
            None => text(&self.hint(field)).dim(),
        }
    }

    fn hint(&self, field: Field) -> String {
        let (to, event) = (self.to(), &self.to().events[self.event]);
        match field {
            Field::File => format!("{}, for {}", to.reader, to.reach),
            Field::Event if event.meaning.is_empty() => {
                format!("see {}'s documentation", to.reader)
            }
            Field::Event => event.meaning.to_owned(),
            Field::Matcher if event.takes_matcher => format!("a matcher, such as {}", to.example),
            Field::Matcher => format!("{} takes no matcher", event.name),
            Field::Command => "a shell command; it gets the event as JSON on standard input".into(),
            Field::Async if self.is_detached => {
                "it runs in the background, and cannot refuse".into()
            }
            Field::Async => "the agent waits for its answer".into(),
        }
    }
}

/// The index `step` further on, in a ring of `count`.
pub fn turn(index: usize, step: isize, count: usize) -> usize {
    (index + count).saturating_add_signed(step) % count
}
