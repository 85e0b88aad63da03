//! Makes the repairs that are certainly right.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use anyhow::Context;
use hookwright_runtime::edit::{Document, TextFile};
use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

use super::{Finding, Repair};
use crate::places::Places;

/// What was done to one file.
#[derive(Debug, serde::Serialize)]
pub struct Change {
    #[serde(serialize_with = "super::finding::lossy")]
    pub file: PathBuf,
    pub diff: String,
}

/// Repairs each file in one step.
pub fn apply(findings: &[Finding], places: &Places) -> anyhow::Result<Vec<Change>> {
    let mut files: Vec<_> =
        findings.iter().filter(|it| it.repair.is_some()).map(|it| &it.file).collect();
    files.sort();
    files.dedup();
    let changes = files.into_iter().map(|file| {
        let repairs =
            findings.iter().filter(|it| it.file == *file).filter_map(|it| it.repair.as_ref());
        let shown = places.show(file);
        let diff = repair(file, &shown, repairs.collect())
            .with_context(|| format!("cannot repair {shown}"))?;
        Ok(Change { file: file.clone(), diff })
    });
    changes.collect()
}

fn repair(path: &Path, shown: &str, mut repairs: Vec<&Repair>) -> anyhow::Result<String> {
    // A renamed event would leave the other pointers dangling.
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
        Repair::DropTrailingCommas => without_trailing_commas(&text),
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
