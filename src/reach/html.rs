//! The report as a page that needs nothing else: no script, and no other file.

use super::Report;
use super::outline::{Block, Chart, Note, Row, Table, sections};

/// Styles for [`body`], all under the class `reach`.
pub const STYLE: &str = include_str!("report.css");

pub fn page(report: &Report) -> String {
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>hookwright reach</title>
<style>
body {{ max-width: 62rem; margin: 2rem auto; padding: 0 1rem; font: 15px/1.5 system-ui, sans-serif; }}
{STYLE}</style>
</head>
<body>
<h1>What the rules would have done</h1>
{}</body>
</html>
"#,
        body(report)
    )
}

/// The report as a fragment, for another page to hold.
pub fn body(report: &Report) -> String {
    let mut html = String::from("<div class=\"reach\">\n");
    for section in sections(report) {
        let blocks: String = section.blocks.iter().map(block).collect();
        html += &format!("<section>\n<h2>{}</h2>\n{blocks}</section>\n", section.title);
    }
    html + "</div>\n"
}

fn block(block: &Block) -> String {
    match block {
        Block::Text(text) => format!("<p>{}</p>\n", prose(text)),
        Block::Warning(text) => format!("<p class=\"advice\">{}</p>\n", escape(text)),
        Block::Table(rows) => table(rows),
        Block::Chart(bars) => chart(bars),
    }
}

fn table(table: &Table) -> String {
    let cell = |tag: &str, column: usize, text: &str| {
        let class = if column < table.words { "" } else { " class=\"number\"" };
        format!("<{tag}{class}>{}</{tag}>", escape(text))
    };
    let row = |Row { cells, notes }: &Row| {
        let span = cells.len();
        let cells: String =
            cells.iter().enumerate().map(|(at, text)| cell("td", at, text)).collect();
        let note =
            |it| format!("<tr class=\"note\"><td colspan=\"{span}\">{}</td></tr>\n", note(it));
        format!(
            "<tbody>\n<tr>{cells}</tr>\n{}</tbody>\n",
            notes.iter().map(note).collect::<String>()
        )
    };
    let head: String =
        table.headings.iter().enumerate().map(|(at, text)| cell("th", at, text)).collect();
    let rows: String = table.rows.iter().map(row).collect();
    format!("<div class=\"wide\"><table>\n<thead><tr>{head}</tr></thead>\n{rows}</table></div>\n")
}

fn note(note: &Note) -> String {
    match note {
        Note::Fact(text) => escape(text),
        Note::Advice(text) => format!("<p class=\"advice\">{}</p>", prose(text)),
        Note::Example(source, text) => {
            format!(
                "<span class=\"source\">{}</span> <code>{}</code>",
                escape(source),
                escape(text)
            )
        }
    }
}

fn chart(chart: &Chart) -> String {
    let bar = |(label, length, figures): (&str, u64, String)| {
        let shape = format!(
            r#"<svg aria-hidden="true"><rect width="{length}%" height="100%" rx="2"/></svg>"#
        );
        format!("<span>{}</span>{shape}<span>{figures}</span>\n", escape(label))
    };
    let bars: String = chart.scaled(100).map(bar).collect();
    let caption =
        format!("<figcaption><b>{}</b> {}</figcaption>", chart.title, escape(&chart.summary));
    format!("<figure>{caption}\n<div class=\"bars\">\n{bars}</div></figure>\n")
}

/// Our own sentences mark code with backticks.
fn prose(text: &str) -> String {
    let piece = |(index, piece)| match escape(piece) {
        code if index % 2 == 1 => format!("<code>{code}</code>"),
        words => words,
    };
    text.split('`').enumerate().map(piece).collect()
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
