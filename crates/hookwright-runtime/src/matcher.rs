//! The `matcher` of a group of hooks.

use crate::{Dialect, Event, Subject};

/// Picks events by a name, such as the tool's, as Claude Code does.
///
/// ```
/// use hookwright_runtime::Matcher;
///
/// assert!(Matcher::new("Edit|Write")?.matches("Write"));
/// assert!(!Matcher::new("Edit|Write")?.matches("TodoWrite"));
/// assert!(Matcher::new("^mcp__(?!notes)")?.matches("mcp__db__query"));
/// assert!(Matcher::new("Bash(").is_err());
/// # Ok::<(), hookwright_runtime::MatcherError>(())
/// ```
#[derive(Debug, Clone)]
pub enum Matcher {
    /// The empty string or `*`.
    Any,
    /// Exact names, from a list split on `|` or `,`.
    Names(Vec<String>),
    /// Anything else is an unanchored JavaScript regular expression.
    Pattern(Pattern),
}

/// A compiled regular expression.
#[derive(Debug, Clone)]
pub struct Pattern(regress::Regex);

/// A matcher that is neither a list of names nor a regular expression.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("the matcher `{matcher}` is not a valid regular expression ({cause})")]
pub struct MatcherError {
    matcher: String,
    cause: String,
}

impl Matcher {
    /// Reads a matcher. A list of names compiles nothing.
    pub fn new(text: &str) -> Result<Self, MatcherError> {
        if text.is_empty() || text == "*" {
            return Ok(Self::Any);
        }
        if text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-|, ".contains(&byte)) {
            let names = text.split(['|', ',']).map(str::trim).filter(|name| !name.is_empty());
            return Ok(Self::Names(names.map(str::to_owned).collect()));
        }
        regress::Regex::new(text)
            .map(|regex| Self::Pattern(Pattern(regex)))
            .map_err(|error| MatcherError { matcher: text.to_owned(), cause: error.to_string() })
    }

    /// Whether it matches `name`, or an earlier name of the same tool.
    pub fn matches(&self, name: &str) -> bool {
        spellings(name).any(|name| match self {
            Self::Any => true,
            Self::Names(names) => names.iter().any(|known| known == name),
            Self::Pattern(Pattern(regex)) => regex.find(name).is_some(),
        })
    }

    /// Whether a group with the matcher `text` gets `event`. Where the event ignores matchers,
    /// even one that does not compile does.
    pub fn reaches(text: &str, event: &Event, dialect: Dialect) -> Result<bool, MatcherError> {
        let Some(rules) = dialect.event(event.name()) else { return Ok(false) };
        let mut names = rules.subject.names(event).peekable();
        let untested = names.peek().is_none() && dialect.table().no_subject_matches_all;
        if untested || rules.subject == Subject::Ignored {
            return Ok(true);
        }
        let matcher = Self::new(text)?;
        Ok(matches!(matcher, Self::Any) || names.any(|name| matcher.matches(name)))
    }
}

/// A tool's name, and the one that it had before.
pub(crate) fn spellings(tool: &str) -> impl Iterator<Item = &str> {
    [tool].into_iter().chain((tool == "Agent").then_some("Task"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_exact_and_patterns_are_unanchored() {
        let cases = [
            ("Edit , Bash", "Bash", true),
            ("Bas", "Bash", false),
            ("bash", "Bash", false),
            ("Task", "Agent", true),
            ("mcp__my-db", "mcp__my-db__query", false),
            ("mcp__my-db__.*", "mcp__my-db__query", true),
            ("as.", "Bash", true),
            ("^(?!Read)", "Read", false),
            ("Bash(git *)", "Bash", false),
        ];
        for (text, name, expected) in cases {
            assert_eq!(Matcher::new(text).unwrap().matches(name), expected, "{text} on {name}");
        }
    }

    #[test]
    fn each_dialect_has_its_own_subjects() {
        let reaches = |text, event: &Event| {
            [Dialect::Waibee, Dialect::Claude].map(|d| Matcher::reaches(text, event, d).unwrap())
        };
        assert_eq!(reaches("resume", &Event::session_start("startup")), [true, false]);
        assert_eq!(reaches("(", &Event::stop(false)), [true, true]);
        assert_eq!(reaches("idle", &Event::new("Notification")), [false, true]);
        let confirm = Event::notification("permission_prompt", "").with("tool_name", "Bash");
        assert_eq!(reaches("Bash", &confirm), [true, false]);
        assert_eq!(reaches("permission_prompt", &confirm), [true, true]);
    }
}
