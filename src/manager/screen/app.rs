//! The state of the screen, and what changes it.

use super::form::Form;
use super::input::Input;
use super::item::Item;
use super::trying::Trying;
use crate::manager::{Activity, Change, Manager, Overview};

pub struct App {
    pub is_done: bool,
    pub(super) manager: Manager,
    pub(super) overview: Overview,
    pub(super) mode: Mode,
    pub(super) search: Input,
    /// An index into [`items`](Self::items).
    pub(super) selected: usize,
    /// The first line of the list that is on the screen.
    pub(super) top: usize,
    /// How the last operation went. The next key clears it.
    pub(super) outcome: Option<Result<String, String>>,
    activity: Activity,
}

pub(super) enum Mode {
    Browsing,
    Searching,
    Reading { scroll: usize },
    Confirming,
    Adding(Form),
    Trying(Trying),
}

impl App {
    pub fn new(manager: Manager) -> Self {
        let activity = Activity::read(&manager.places);
        Self {
            is_done: false,
            overview: manager.overview(&activity),
            mode: Mode::Browsing,
            search: Input::default(),
            selected: 0,
            top: 0,
            outcome: None,
            manager,
            activity,
        }
    }

    /// Brings the form's remarks, or the trial's verdict, up to date with what was typed.
    pub fn check(&mut self) {
        match &mut self.mode {
            Mode::Adding(form) => form.check(&self.manager),
            Mode::Trying(trying) => trying.check(&self.manager),
            _ => {}
        }
    }

    /// What the search lets through.
    pub(super) fn items(&self) -> Vec<Item<'_>> {
        let search = self.search.text().to_lowercase();
        let problems = self.overview.problems.iter().filter(|_| search.is_empty());
        let rows = self
            .overview
            .rows()
            .filter(|row| search.split_whitespace().all(|word| row.search_text().contains(word)));
        problems.map(Item::Problem).chain(rows.map(Item::Row)).collect()
    }

    pub(super) fn item(&self) -> Option<Item<'_>> {
        self.items().get(self.selected).copied()
    }

    pub(super) fn move_by(&mut self, steps: isize) {
        let last = self.items().len().saturating_sub(1);
        self.selected = self.selected.saturating_add_signed(steps).min(last);
    }

    pub(super) fn selected_id(&self) -> Option<String> {
        Some(self.item()?.row()?.id.clone())
    }

    /// Stays where it is if there is no such row.
    pub(super) fn select(&mut self, id: Option<String>) {
        let is_it = |item: &Item<'_>| item.row().is_some_and(|row| Some(&row.id) == id.as_ref());
        self.selected = self.items().iter().position(is_it).unwrap_or(self.selected);
        self.move_by(0);
    }

    pub(super) fn reload(&mut self) {
        self.activity = Activity::read(&self.manager.places);
        self.refresh(self.selected_id());
    }

    fn refresh(&mut self, selected: Option<String>) {
        self.overview = self.manager.overview(&self.activity);
        self.select(selected);
    }

    pub(super) fn toggle(&mut self) {
        if let Some(row) = self.item().and_then(Item::row) {
            self.change(row.toggle());
        }
    }

    pub(super) fn change(&mut self, change: Change) {
        let Some(id) = self.selected_id() else { return };
        self.outcome = Some(self.manager.change(&id, change).map_err(|error| format!("{error:#}")));
        self.refresh(Some(id));
    }

    pub(super) fn ask_to_delete(&mut self) {
        match self.item().and_then(Item::row).map(|row| row.undeletable.clone()) {
            Some(Some(reason)) => self.outcome = Some(Err(reason)),
            Some(None) => self.mode = Mode::Confirming,
            None => {}
        }
    }

    pub(super) fn open_form(&mut self) {
        match Form::new(self.manager.destinations()) {
            Some(form) => self.mode = Mode::Adding(form),
            None => self.outcome = Some(Err("Every settings file is read-only.".into())),
        }
    }

    pub(super) fn submit(&mut self) {
        let Mode::Adding(form) = &mut self.mode else { return };
        match form.submit(&self.manager) {
            Some(Ok(row)) => {
                self.outcome = Some(Ok(row.added()));
                (self.mode, self.search) = (Mode::Browsing, Input::default());
                self.refresh(Some(row.id));
            }
            Some(Err(error)) => self.outcome = Some(Err(format!("{error:#}"))),
            None => {}
        }
    }
}
