//! The Markdown file that holds the project's table.

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};

use super::listing::Listing;
use super::table::Table;
use super::{Item, pairing};
use crate::files;
use crate::places::{Places, RULE_FILE};

pub const DEFAULT: &str = "docs/HOOKS.md";
const EXTENSIONS: [&str; 3] = ["md", "markdown", "mdx"];

pub struct Page {
    pub path: PathBuf,
    pub table: Table,
}

impl Page {
    /// Of several with the heading, the one that has rows for most of `items`.
    pub fn find(places: &Places, listing: &Listing, items: &[&Item]) -> Option<Self> {
        let pages = listing.files().filter(|path| is_markdown(path)).filter_map(Self::read);
        pages.filter(|page| !is_another_projects(&page.path, places)).min_by_key(|page| {
            let rows = pairing::pair(items, &page.table).into_iter().flatten().count();
            let is_default = page.path == places.root.join(DEFAULT);
            (Reverse((rows, is_default, page.table.exists())), page.path.components().count())
        })
    }

    pub fn read(path: &Path) -> Option<Self> {
        let text = files::decoded(&path.is_file().then(|| fs::read(path))?.ok()?);
        // Few files need parsing.
        text.to_ascii_lowercase().contains("inventory").then_some(())?;
        Some(Self { path: path.to_owned(), table: Table::find(&text)? })
    }
}

fn is_markdown(path: &Path) -> bool {
    path.extension().is_some_and(|it| EXTENSIONS.iter().any(|known| it.eq_ignore_ascii_case(known)))
}

fn is_another_projects(path: &Path, places: &Places) -> bool {
    let mut folders = path.ancestors().skip(1).take_while(|folder| *folder != places.root);
    folders.any(|folder| folder.join(RULE_FILE).exists())
}
