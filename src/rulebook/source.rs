//! One rule file, and the last text of it that loaded.

use std::fs;
use std::path::PathBuf;

use hookwright_rules::format::Mistake;
use hookwright_rules::{Origin, RuleFile};

use super::LoadError;
use crate::places::Places;
use crate::{files, state};

pub struct Source {
    pub origin: Origin,
    pub path: PathBuf,
    /// `None` if there is no such file.
    pub text: Result<Option<String>, String>,
}

impl Source {
    pub fn read_both(places: &Places) -> [Self; 2] {
        [(Origin::Personal, places.personal_rule_file()), (Origin::Project, places.rule_file())]
            .map(|(origin, path)| {
                let text = files::read_if_present(&path).map_err(|error| error.to_string());
                Self { origin, path, text }
            })
    }

    /// Its rules, or else its last good ones and the error.
    pub fn parse(&self, places: &Places) -> (RuleFile, Option<LoadError>) {
        let copy = state::project_file(places, "last-good", &self.path, "toml");
        let last_good = || fs::read_to_string(&copy).ok();
        let (text, mistake) = match &self.text {
            Ok(None) => return (RuleFile::default(), None),
            Ok(Some(text)) => match RuleFile::parse(text) {
                Ok(file) => {
                    if last_good().as_ref() != Some(text) {
                        // The rules act whether or not the state folder can be written.
                        _ = files::write_private(&copy, text.as_bytes());
                    }
                    return (file, None);
                }
                Err(mistake) => (text.as_str(), mistake),
            },
            Err(error) => {
                let help = Some("it must be a readable UTF-8 file".to_owned());
                ("", Mistake { message: error.clone(), span: 0..0, line: 1, help })
            }
        };
        let fallback = last_good().and_then(|text| RuleFile::parse(&text).ok());
        let mut error = LoadError::new(places, &self.path, text, mistake);
        error.has_last_good = fallback.is_some();
        (fallback.unwrap_or_default(), Some(error))
    }
}
