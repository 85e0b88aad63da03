//! Laying out the screen.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Margin, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Text};

use super::app::{App, Mode};
use super::item::{self, Item};
use super::text::{divider, safe, table, wrap};
use crate::terminal::count;

const MARGIN: Margin = Margin::new(1, 0);

impl App {
    pub fn draw(&mut self, frame: &mut Frame<'_>) {
        let columns = frame.area().inner(MARGIN).width.into();
        let notice = paragraph(self.overview.notice.unwrap_or_default(), columns).yellow();
        let status = self.status(columns);
        let heights = [Length(1), height(&notice), Fill(1), height(&status), Length(1)];
        let [header, notices, body, statuses, keys] = Layout::vertical(heights).areas(frame.area());
        self.draw_header(frame, header.inner(MARGIN));
        frame.render_widget(notice, notices.inner(MARGIN));
        frame.render_widget(status, statuses.inner(MARGIN));
        let key =
            |&(key, does): &(&'static str, &str)| [key.cyan().bold(), format!(" {does}  ").into()];
        frame.render_widget(Line::from_iter(self.keys().iter().flat_map(key)), keys.inner(MARGIN));

        let described = self.item().map(|item| (item.title(), table(&item.facts(), columns)));
        let (title, facts) = described.unwrap_or_default();
        match &mut self.mode {
            Mode::Adding(form) => {
                let area = titled(frame, body, "Add a hook");
                form.draw(frame, area);
            }
            Mode::Trying(trying) => {
                let area = titled(frame, body, "Try it against the rules");
                trying.draw(frame, area);
            }
            Mode::Reading { scroll } => {
                let area = titled(frame, body, &title);
                draw_scrolled(frame, area, facts, scroll);
            }
            Mode::Browsing | Mode::Searching | Mode::Confirming => {
                let preview = Length((body.height / 4 + 1).min(10));
                let [list, preview] = Layout::vertical([Fill(1), preview]).areas(body);
                self.draw_list(frame, list.inner(MARGIN));
                let area = titled(frame, preview, &title);
                frame.render_widget(Text::from(facts), area);
            }
        }
    }

    fn draw_header(&self, frame: &mut Frame<'_>, area: Rect) {
        let overview = &self.overview;
        let troubled = overview.rows().filter(|row| row.trouble().is_some()).count();
        let counts = [count(overview.hooks.len(), "hook"), count(overview.rules.len(), "rule")];
        let mut totals = Line::from(format!("  {}", counts.join(" · ")).dim());
        if let problems @ 1.. = troubled + overview.problems.len() {
            totals.extend([" · ".dim(), count(problems, "problem").red()]);
        }
        let [left, right] =
            Layout::horizontal([Fill(1), Length(totals.width() as u16)]).areas(area);
        frame
            .render_widget(Line::from_iter(["hookwright  ".bold(), safe(&overview.project)]), left);
        frame.render_widget(totals, right);
    }

    fn draw_list(&mut self, frame: &mut Frame<'_>, area: Rect) {
        let is_searching = matches!(self.mode, Mode::Searching);
        let search = Length((is_searching || !self.search.text().is_empty()).into());
        let [search, headings, area] = Layout::vertical([search, Length(1), Fill(1)]).areas(area);
        let [label, input] = Layout::horizontal([Length(8), Fill(1)]).areas(search);
        frame.render_widget("Search".cyan().bold(), label);
        self.search.draw(frame, input, "", is_searching);
        frame.render_widget(item::headings(area.width.into()), headings);

        let (lines, at) = self.list_lines(area.width.into());
        let rows = usize::from(area.height);
        // One line of context stays in sight, which above a group's first row is its heading.
        self.top = self.top.max((at + 2).saturating_sub(rows)).min(at.saturating_sub(1));
        self.top = self.top.min(lines.len().saturating_sub(rows));
        frame.render_widget(Text::from_iter(lines.into_iter().skip(self.top)), area);
    }

    /// With the index of the line that is selected.
    fn list_lines(&self, columns: usize) -> (Vec<Line<'static>>, usize) {
        let (items, mut lines, mut at) = (self.items(), Vec::new(), 0);
        if items.is_empty() {
            lines.push("Nothing matches. Esc clears the search.".dim().into());
        }
        for (index, item) in items.iter().enumerate() {
            if index == 0 || items[index - 1].group() != item.group() {
                lines.push(safe(item.group()).bold().into());
            }
            let mut line = item.line(columns);
            if index == self.selected {
                line.iter_mut().for_each(|span| span.style = Style::new());
                (line.style, at) = (Style::new().reversed(), lines.len());
            }
            lines.push(line);
        }
        (lines, at)
    }

    fn status(&self, columns: usize) -> Text<'static> {
        let doomed =
            self.item().and_then(Item::row).filter(|_| matches!(self.mode, Mode::Confirming));
        match (doomed, &self.outcome) {
            (Some(row), _) => {
                let question = format!("Delete {} from {} for good?", row.name(), row.place());
                paragraph(&question, columns).red().bold()
            }
            (_, Some(Ok(done))) => paragraph(done, columns).green(),
            (_, Some(Err(failure))) => paragraph(failure, columns).red(),
            (None, None) => Text::from(" "),
        }
    }
}

/// Shows `lines` from `scroll` on, and keeps that from passing their end.
pub fn draw_scrolled(frame: &mut Frame<'_>, area: Rect, lines: Vec<Line<'_>>, scroll: &mut usize) {
    *scroll = (*scroll).min(lines.len().saturating_sub(area.height.into()));
    frame.render_widget(Text::from_iter(lines.into_iter().skip(*scroll)), area);
}

/// Draws a divider at the top of `area`, and returns the room below it.
fn titled(frame: &mut Frame<'_>, area: Rect, title: &str) -> Rect {
    let [top, rest] = Layout::vertical([Length(1), Fill(1)]).areas(area);
    frame.render_widget(divider(title, area.width.into()), top);
    rest.inner(MARGIN)
}

fn paragraph(text: &str, columns: usize) -> Text<'static> {
    Text::from_iter(wrap(text, columns))
}

fn height(text: &Text<'_>) -> ratatui::layout::Constraint {
    Length(text.height().min(4) as u16)
}
