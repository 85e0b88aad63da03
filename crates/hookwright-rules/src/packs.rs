//! The built-in rules.

use std::sync::LazyLock;

use crate::{Rule, RuleFile};

/// Each file's path in this crate, and its text.
pub const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/packs.rs"));

/// Every built-in rule. Its id is `PACK.NAME`.
pub fn rules() -> &'static [Rule] {
    static RULES: LazyLock<Vec<Rule>> = LazyLock::new(|| {
        let parse = |&(path, text): &(&str, &str)| {
            let file = RuleFile::read(text);
            file.unwrap_or_else(|mistake| panic!("{path}:{}: {mistake}", mistake.line)).rules
        };
        FILES.iter().flat_map(parse).map(|rule| Rule { is_built_in: true, ..rule }).collect()
    });
    &RULES
}

/// Whether `name` is the rule `id` or its pack.
pub fn covers(name: &str, id: &str) -> bool {
    id.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// The packs, then their rules: what `off` accepts.
pub fn names() -> Vec<&'static str> {
    let ids = || rules().iter().map(|rule| rule.id.as_str());
    let mut names: Vec<_> = ids().filter_map(|id| id.split('.').next()).collect();
    names.dedup();
    names.extend(ids());
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_file_holds_one_valid_rule_that_is_named_after_it() {
        for (path, text) in FILES {
            let file = RuleFile::parse(text).unwrap_or_else(|mistake| panic!("{path}: {mistake}"));
            let ids: Vec<_> = file.rules.iter().map(|rule| rule.id.replacen('.', "/", 1)).collect();
            assert_eq!(format!("packs/{}.toml", ids.join(" ")), *path);
        }
    }

    #[test]
    fn a_pack_covers_its_rules_and_no_look_alike() {
        assert!(covers("git", "git.no-verify") && covers("git.no-verify", "git.no-verify"));
        assert!(!covers("git", "github.x") && !covers("git.no", "git.no-verify"));
    }
}
