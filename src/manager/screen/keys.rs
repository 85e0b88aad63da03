//! What each key does, and the line that says so.

use ratatui::crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};

use super::app::{App, Mode};
use super::input::Input;
use super::trying::Trying;
use crate::manager::Change;

const PAGE: isize = 10;

impl App {
    pub fn handle(&mut self, event: Event) {
        match event {
            Event::Key(key) => {
                self.outcome = None;
                self.press(key);
            }
            Event::Paste(text) => match &mut self.mode {
                Mode::Searching => self.edit_search(|search| search.insert(&text)),
                Mode::Adding(form) => form.paste(&text),
                Mode::Trying(trying) => trying.input.insert(&text),
                _ => {}
            },
            Event::FocusGained if matches!(self.mode, Mode::Browsing) => self.reload(),
            _ => {}
        }
    }

    /// Each key of this mode, with what it does.
    pub(super) fn keys(&self) -> &'static [(&'static str, &'static str)] {
        match self.mode {
            Mode::Browsing => &[
                ("space", "on/off"),
                ("a", "add"),
                ("d", "delete"),
                ("enter", "more"),
                ("/", "search"),
                ("t", "try"),
                ("r", "reload"),
                ("q", "quit"),
            ],
            Mode::Searching => &[("↑↓", "move"), ("enter", "keep the search"), ("esc", "clear it")],
            Mode::Reading { .. } => {
                &[("↑↓", "scroll"), ("space", "on/off"), ("d", "delete"), ("esc", "back")]
            }
            Mode::Confirming => &[("y", "delete"), ("any other key", "keep it")],
            Mode::Adding(_) => {
                &[("↑↓", "field"), ("←→", "choose"), ("enter", "next, then add"), ("esc", "cancel")]
            }
            Mode::Trying(_) => {
                &[("tab", "kind"), ("↑↓", "scroll"), ("ctrl-u", "clear"), ("esc", "back")]
            }
        }
    }

    fn press(&mut self, key: KeyEvent) {
        let is_plain = key.modifiers.difference(KeyModifiers::SHIFT).is_empty();
        match (&mut self.mode, key.code) {
            (_, KeyCode::Char('c')) if key.modifiers == KeyModifiers::CONTROL => {
                self.is_done = true
            }
            (Mode::Browsing | Mode::Searching, KeyCode::Esc) => {
                let id = self.selected_id();
                (self.mode, self.search) = (Mode::Browsing, Input::default());
                self.select(id);
            }
            (_, KeyCode::Esc) | (Mode::Searching, KeyCode::Enter) => self.mode = Mode::Browsing,
            (Mode::Searching, KeyCode::Up) => self.move_by(-1),
            (Mode::Searching, KeyCode::Down) => self.move_by(1),
            (Mode::Searching, _) => self.edit_search(|search| search.press(key)),
            (Mode::Adding(form), KeyCode::Enter) if form.is_at_end() => self.submit(),
            (Mode::Adding(form), _) => form.press(key),
            (Mode::Trying(trying), _) => trying.press(key),
            (Mode::Confirming, code) => {
                self.mode = Mode::Browsing;
                if is_plain && matches!(code, KeyCode::Char('y' | 'Y')) {
                    self.change(Change::Remove);
                }
            }
            _ if !is_plain => {}
            (_, KeyCode::Char(' ')) => self.toggle(),
            (_, KeyCode::Char('d') | KeyCode::Delete) => self.ask_to_delete(),
            (Mode::Reading { .. }, KeyCode::Enter | KeyCode::Char('q')) => {
                self.mode = Mode::Browsing
            }
            (Mode::Reading { scroll }, code) => *scroll = scroll.saturating_add_signed(steps(code)),
            (Mode::Browsing, code) => self.browse(code),
        }
    }

    fn browse(&mut self, code: KeyCode) {
        match code {
            KeyCode::Char('q') => self.is_done = true,
            KeyCode::Char('a') => self.open_form(),
            KeyCode::Char('/') => self.mode = Mode::Searching,
            KeyCode::Char('t') => self.mode = Mode::Trying(Trying::default()),
            KeyCode::Char('r') => {
                self.reload();
                self.outcome = Some(Ok("Reloaded.".into()));
            }
            KeyCode::Enter if self.item().is_some() => self.mode = Mode::Reading { scroll: 0 },
            _ => self.move_by(steps(code)),
        }
    }

    fn edit_search(&mut self, edit: impl FnOnce(&mut Input)) {
        edit(&mut self.search);
        self.selected = 0;
    }
}

fn steps(code: KeyCode) -> isize {
    match code {
        KeyCode::Up | KeyCode::Char('k') => -1,
        KeyCode::Down | KeyCode::Char('j') => 1,
        KeyCode::PageUp => -PAGE,
        KeyCode::PageDown => PAGE,
        KeyCode::Home | KeyCode::Char('g') => isize::MIN,
        KeyCode::End | KeyCode::Char('G') => isize::MAX,
        _ => 0,
    }
}
