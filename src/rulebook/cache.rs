//! What a hook call needs of the rulebook, kept so that it parses no TOML.

use std::fs;
use std::hash::{Hash, Hasher};
use std::path::PathBuf;

use hookwright_rules::RuleSet;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use super::Rulebook;
use super::source::Source;
use crate::places::Places;
use crate::{files, state, trust};

pub const CACHE_FOLDER: &str = "cache";

#[derive(Debug, Serialize, Deserialize)]
#[serde(bound(deserialize = "'de: 'static"))]
pub struct InForce {
    /// Before any `hookwright off RULE`.
    pub rules: RuleSet,
    /// The names of the entries that are skipped, and a digest of what they hold.
    pub untrusted: (Vec<String>, u64),
    pub broken: Vec<Broken>,
}

/// A rule file that does not load.
#[derive(Debug, Serialize, Deserialize)]
pub struct Broken {
    pub file: PathBuf,
    pub error: String,
    pub has_last_good: bool,
}

impl InForce {
    /// For a process that judges one call: the cached bytes are never freed.
    pub fn load(places: &Places, trusts_all: bool) -> Self {
        let sources = Source::read_both(places);
        let key = key(places, &sources, trusts_all);
        // Projects without a rule file of their own share one entry.
        let owner = if sources[1].text == Ok(None) { &places.config } else { &places.root };
        let file = state::project_file(places, CACHE_FOLDER, owner, "rules");
        fs::read(&file).ok().and_then(|bytes| Self::decode(bytes.leak(), key)).unwrap_or_else(
            || {
                let fresh = Self::of(&Rulebook::from_sources(places, sources, trusts_all));
                if let Some(bytes) = fresh.encode(key) {
                    _ = files::write_private(&file, &bytes);
                }
                fresh
            },
        )
    }

    fn of(book: &Rulebook) -> Self {
        let untrusted = book.untrusted();
        let digest = xxh3_64(format!("{untrusted:?}").as_bytes());
        let broken = book.errors.iter().map(|error| Broken {
            file: error.file.clone(),
            error: error.to_string(),
            has_last_good: error.has_last_good,
        });
        let names = untrusted.into_iter().map(|item| item.name).collect();
        Self { rules: book.rule_set(), untrusted: (names, digest), broken: broken.collect() }
    }

    /// Ends in a checksum that includes the key, so that stale and damaged look the same.
    fn encode(&self, key: u64) -> Option<Vec<u8>> {
        let mut bytes = postcard::to_stdvec(self).ok()?;
        bytes.extend((xxh3_64(&bytes) ^ key).to_le_bytes());
        Some(bytes)
    }

    fn decode(bytes: &'static [u8], key: u64) -> Option<Self> {
        let (body, &checksum) = bytes.split_last_chunk()?;
        (xxh3_64(body) ^ key == u64::from_le_bytes(checksum))
            .then(|| postcard::from_bytes(body).ok())?
    }
}

/// Stands for everything that the outcome depends on. Contents, since times can be set at will.
fn key(places: &Places, sources: &[Source; 2], trusts_all: bool) -> u64 {
    let has_project_rules = sources[1].text != Ok(None);
    let trust_list = has_project_rules.then(|| fs::read(trust::file(places)).ok());
    let mut hasher = Xxh3Default::new();
    (RuleSet::BUILD, env!("CARGO_PKG_VERSION"), &sources[0].text, &sources[1].text)
        .hash(&mut hasher);
    (has_project_rules && trusts_all, trust_list).hash(&mut hasher);
    hasher.finish()
}
