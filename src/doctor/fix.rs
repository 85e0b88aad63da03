//! Makes the repairs that are certainly right.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use hookwright_runtime::edit::{Document, TextFile};
use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

use super::{Finding, Repair};
use crate::discovery::Discovery;
use crate::places::Places;

const ROUNDS: usize = 4;

/// What was done to one file.
#[derive(Debug, serde::Serialize)]
pub struct Change {
    #[serde(serialize_with = "super::finding::lossy")]
    pub file: PathBuf,
    /// Empty if the file could not be repaired.
    pub diff: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

/// Repairs each file in one step, and looks again, because one fault can hide another.
pub fn apply(places: &Places) -> Vec<Change> {
    let mut changes: Vec<Change> = Vec::new();
    for _ in 0..ROUNDS {
        let findings = super::examine(places, &Discovery::load(places));
        let mut repairs = BTreeMap::<_, Vec<_>>::new();
        for Finding { file, repair, .. } in &findings {
            let has_failed = changes.iter().any(|it| it.file == *file && it.error.is_some());
            repair
                .iter()
                .filter(|_| !has_failed)
                .for_each(|it| repairs.entry(file).or_default().push(it));
        }
        if repairs.is_empty() {
            break;
        }
        changes.extend(repairs.into_iter().map(|(file, repairs)| {
            let diff = repair(file, &places.show(file), repairs);
            let error = diff
                .as_ref()
                .err()
                .map(|error| format!("cannot repair {}: {error:#}", places.show(file)));
            Change { file: file.clone(), diff: diff.unwrap_or_default(), error }
        }));
    }
    changes
}

fn repair(path: &Path, shown: &str, mut repairs: Vec<&Repair>) -> anyhow::Result<String> {
    // A renamed event would leave the other pointers dangling.
    repairs.dedup();
    repairs.sort_by_key(|repair| matches!(repair, Repair::Rename { .. }));
    let mut diff = format!("--- {shown}\n+++ {shown}\n");
    if repairs.iter().any(|repair| **repair != Repair::MakeExecutable) {
        let mut file = TextFile::open(path)?;
        let before = file.text().to_owned();
        let after = repairs.iter().try_fold(before.clone(), |text, repair| edited(text, repair))?;
        file.save(&after)?;
        if repairs.contains(&&Repair::UnixLineEnds) {
            diff.push_str("-line endings CRLF\n+line endings LF\n");
        } else {
            diff += &similar::TextDiff::from_lines(&before, &after)
                .unified_diff()
                .context_radius(2)
                .to_string();
        }
    }
    if repairs.contains(&&Repair::MakeExecutable) {
        let mode = fs::metadata(path)?.permissions().mode() & 0o7777;
        let executable = mode | (mode & 0o444) >> 2;
        fs::set_permissions(path, fs::Permissions::from_mode(executable))?;
        diff += &format!("-mode {mode:o}\n+mode {executable:o}\n");
    }
    Ok(diff)
}

fn edited(text: String, repair: &Repair) -> anyhow::Result<String> {
    let edit = |change: &dyn Fn(&mut Document) -> Result<(), _>| {
        let mut document = Document::parse(&text)?;
        change(&mut document)?;
        anyhow::Ok(document.text().to_owned())
    };
    match repair {
        Repair::Set { pointer, value } => edit(&|document| document.set(pointer, value)),
        Repair::Rename { pointer, to } => edit(&|document| document.rename(pointer, to)),
        Repair::Replace { pointer, from, to } => edit(&|document| {
            let old = document.get(pointer).unwrap_or_default();
            old.as_str()
                .map_or(Ok(()), |old| document.set(pointer, &old.replacen(from, to, 1).into()))
        }),
        Repair::DropByteOrderMark => Ok(text.trim_start_matches('\u{feff}').into()),
        Repair::DropTrailingCommas => without_trailing_commas(&text),
        Repair::UnixLineEnds if !text.contains('\n') => Ok(text.replace('\r', "\n")),
        Repair::UnixLineEnds => Ok(text.replace("\r\n", "\n")),
        Repair::MakeExecutable => Ok(text),
    }
}

fn without_trailing_commas(text: &str) -> anyhow::Result<String> {
    let json = text.trim_start_matches('\u{feff}');
    let mut scanner = Scanner::new(json, &ScannerOptions::default());
    let (mut comma, mut trailing) = (None, Vec::new());
    while let Some(token) = scanner.scan()? {
        match token {
            Token::Comma => comma = Some(text.len() - json.len() + scanner.token_start()),
            Token::CloseBrace | Token::CloseBracket => trailing.extend(comma.take()),
            Token::CommentLine(_) | Token::CommentBlock(_) => {}
            _ => comma = None,
        }
    }
    let kept = text.char_indices().filter(|(at, _)| trailing.binary_search(at).is_err());
    Ok(kept.map(|(_, c)| c).collect())
}
