//! Which of a project's entries the person has allowed to run, read, rewrite or loosen something.

use std::collections::BTreeMap;
use std::path::PathBuf;

use hookwright_rules::Rule;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::places::Places;
use crate::state;
use crate::world::git::Repository;

/// One thing that needs trust. Any change to its content makes it another.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Item {
    pub name: String,
    digest: String,
}

impl Item {
    pub fn new(name: impl Into<String>, content: &str) -> Self {
        Self { name: name.into(), digest: format!("{:x}", Sha256::digest(content)) }
    }

    /// A rule's cases are no part of it, so adding one needs no new trust.
    pub fn rule(rule: &Rule) -> Self {
        Self::new(&rule.id, &format!("rule {} {}", rule.id, rule.definition))
    }

    /// One name in the project's `off` list.
    pub fn off(name: &str) -> Self {
        let entry = format!("off {name}");
        Self::new(&entry, &entry)
    }
}

/// What is trusted in one project. Earlier forms of an entry stay, for other branches.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Trust {
    /// SHA-256 of each entry, with its name.
    entries: BTreeMap<String, String>,
    #[serde(skip)]
    covers_all: bool,
}

impl Trust {
    /// A list that cannot be read trusts nothing.
    pub fn load(places: &Places, trusts_all: bool) -> Self {
        Self { covers_all: trusts_all, ..state::read(&file(places)).unwrap_or_default() }
    }

    pub fn covers(&self, item: &Item) -> bool {
        self.covers_all || self.entries.contains_key(&item.digest)
    }
}

pub fn grant(places: &Places, items: impl IntoIterator<Item = Item>) -> anyhow::Result<()> {
    state::update(&file(places), &places.root, |trust: &mut Trust| {
        trust.entries.extend(items.into_iter().map(|item| (item.digest, item.name)));
    })
}

pub fn revoke_all(places: &Places) -> anyhow::Result<()> {
    state::update(&file(places), &places.root, |trust: &mut Trust| trust.entries.clear())
}

/// All worktrees of a repository share one list, and `git init` does not change which.
pub fn file(places: &Places) -> PathBuf {
    let shared = Repository::around(&places.root).and_then(|repository| {
        let mut main = repository.common_dir();
        if main.ends_with(".git") {
            main.pop();
        }
        main.extend(places.root.strip_prefix(&repository.top).ok()?);
        Some(main)
    });
    state::project_file(places, "trust", shared.as_ref().unwrap_or(&places.root), "json")
}
