//! The table under the heading "Hook inventory" in one Markdown text.

use std::ops::Range;

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use super::markdown;

pub const HEADING: &str = "Hook inventory";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Column {
    Hook,
    Event,
    Verdict,
    Does,
    Rule,
}

impl Column {
    pub const ALL: [Self; 5] = [Self::Hook, Self::Event, Self::Verdict, Self::Does, Self::Rule];

    pub fn title(self) -> &'static str {
        ["Hook", "Event", "Verdict", "Does", "Rule"][self as usize]
    }
}

#[derive(Debug, Default)]
pub struct Table {
    /// Its whole lines. Empty, at the end of the heading, if there is no table yet.
    pub span: Range<usize>,
    /// What stands before each line of a table in a list or a quotation.
    pub margin: String,
    pub header: Line,
    /// The line of dashes, as it is written.
    pub ruler: String,
    pub rows: Vec<Line>,
}

#[derive(Debug, Default, Clone)]
pub struct Line {
    /// From 1.
    pub number: usize,
    pub source: String,
    /// Each cell as a reader sees it.
    pub shown: Vec<String>,
}

impl Table {
    /// The first table with a Hook column in the heading's section. `None` without the heading.
    pub fn find(text: &str) -> Option<Self> {
        let start = text.len() - text.trim_start_matches('\u{feff}').len();
        let options = Options::ENABLE_TABLES | Options::ENABLE_HEADING_ATTRIBUTES;
        let events = Parser::new_ext(&text[start..], options).into_offset_iter();
        let mut events = events.map(|(event, span)| (event, start + span.start..start + span.end));
        let (mut section, mut place) = (None::<HeadingLevel>, None);
        while let Some((event, span)) = events.next() {
            match event {
                Event::Start(Tag::Heading { level, .. }) => {
                    section.take_if(|open| level <= *open);
                    if is_heading(&shown(&mut events, TagEnd::Heading(level))) {
                        section = Some(level);
                        place.get_or_insert(span.end);
                    }
                }
                Event::Start(Tag::Table(_)) if section.is_some() => {
                    let table = Self::read(text, span.start, &mut events);
                    if table.column(Column::Hook).is_some() {
                        return Some(table);
                    }
                }
                _ => {}
            }
        }
        place.map(|end| Self { span: end..end, ..Self::default() })
    }

    pub fn exists(&self) -> bool {
        !self.span.is_empty()
    }

    /// "Hooks" and "Event (matcher)" will do as titles.
    pub fn column(&self, column: Column) -> Option<usize> {
        let title = column.title().to_lowercase();
        self.header.shown.iter().position(|cell| cell.to_lowercase().starts_with(&title))
    }

    pub fn shown<'a>(&self, row: &'a Line, column: Column) -> Option<&'a str> {
        row.shown.get(self.column(column)?).map(String::as_str)
    }

    fn read<'a>(text: &str, start: usize, events: &mut impl Events<'a>) -> Self {
        let first = text[..start].rfind('\n').map_or(0, |at| at + 1);
        let mut lines = Vec::new();
        while let Some((event, _)) = events.next() {
            match event {
                Event::Start(Tag::TableHead | Tag::TableRow) => lines.push(Line::default()),
                Event::Start(Tag::TableCell) => {
                    let cell = shown(events, TagEnd::TableCell);
                    lines.last_mut().expect("a cell is in a row").shown.push(cell);
                }
                Event::End(TagEnd::Table) => break,
                _ => {}
            }
        }
        lines.insert(1, Line::default());
        let (mut end, above) = (first, text[..first].matches('\n').count());
        let mut margin = "";
        for ((line, source), number) in
            lines.iter_mut().zip(text[first..].split_inclusive('\n')).zip(above + 1..)
        {
            let own = source.trim_start_matches([' ', '\t', '>']);
            if end == first {
                margin = &source[..source.len() - own.len()];
            }
            (line.number, line.source) = (number, own.trim_end_matches(['\r', '\n']).to_owned());
            end += source.len();
        }
        let (header, ruler) = (lines.remove(0), lines.remove(0).source);
        Self { span: first..end, margin: margin.to_owned(), header, ruler, rows: lines }
    }
}

impl Line {
    pub fn cells(&self) -> Vec<String> {
        markdown::cells(&self.source)
    }
}

trait Events<'a>: Iterator<Item = (Event<'a>, Range<usize>)> {}
impl<'a, T: Iterator<Item = (Event<'a>, Range<usize>)>> Events<'a> for T {}

/// The text up to `end`, without markup.
fn shown<'a>(events: &mut impl Events<'a>, end: TagEnd) -> String {
    let inside = events.map(|(event, _)| event).take_while(|event| *event != Event::End(end));
    let texts = inside.filter_map(|event| match event {
        Event::Text(text) | Event::Code(text) => Some(text),
        Event::InlineHtml(_) => Some(" ".into()),
        _ => None,
    });
    texts.fold(String::new(), |all, text| all + &text).trim().to_owned()
}

/// A number, an emoji or a colon around the two words does not matter.
fn is_heading(title: &str) -> bool {
    title.trim_matches(|c: char| !c.is_alphabetic()).eq_ignore_ascii_case(HEADING)
}
