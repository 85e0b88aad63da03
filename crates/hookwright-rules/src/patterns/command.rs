//! Patterns for a simple command, such as `git push --force|-f`.

use hookwright_shell::{Command, GitCall, Word, base_name};
use serde::{Deserialize, Serialize};

/// The first plain word of a pattern must be their subcommand: `git push` is not `git stash push`.
const HAS_SUBCOMMANDS: &str = "git gh glab hg jj svn npm pnpm yarn bun deno cargo rustup go pip \
    pip3 uv poetry conda gem bundle composer dotnet docker podman docker-compose kubectl helm \
    terraform tofu pulumi aws gcloud az gsutil fly brew apt apt-get dnf systemctl hookwright";

/// Their long options have one dash, so `-delete` is not a cluster of letters.
const ONE_DASH_OPTIONS: &str = "find terraform tofu go java ffmpeg openssl sqlite3 xcodebuild";

/// Git's short options that take the rest of their cluster, or the next word, as a value.
const GIT_VALUED: [(&str, &str); 8] = [
    ("commit", "mFCctu"),
    ("merge", "mFsX"),
    ("tag", "mFu"),
    ("stash", "m"),
    ("push", "o"),
    ("clean", "e"),
    ("checkout", "bB"),
    ("switch", "cC"),
];

/// The longest `-xzvf` that a pattern can mean as separate letters.
const MAX_CLUSTER: usize = 4;

/// Assignments, the program, then arguments. Each word is alternatives joined by `|`.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CommandPattern {
    assignments: Vec<String>,
    words: Vec<String>,
    /// The base names in the first word, and whether each holds a `*`.
    programs: Vec<(String, bool)>,
}

impl CommandPattern {
    /// `None` if a quote is left open or there is no word.
    pub fn parse(pattern: &str) -> Option<Self> {
        let pattern = Self::from_words(shlex::split(pattern)?);
        (!pattern.words.is_empty() || !pattern.assignments.is_empty()).then_some(pattern)
    }

    pub fn from_words(mut assignments: Vec<String>) -> Self {
        let is_assignment = |word: &&String| word.contains('=') && !word.starts_with('-');
        let words = assignments.split_off(assignments.iter().take_while(is_assignment).count());
        let names = words.first().into_iter().flat_map(|word| word.split('|')).map(base_name);
        let programs = names.map(|name| (name.to_owned(), name.contains('*'))).collect();
        Self { assignments, words, programs }
    }

    pub fn words(&self) -> &[String] {
        &self.words
    }

    pub fn has_assignment(&self) -> bool {
        !self.assignments.is_empty()
    }

    /// Plain arguments of which a matching command has one, or else patterns for its program.
    pub fn telling_words(&self) -> Option<Vec<&str>> {
        let is_plain = |word: &&String| !word.contains('*') && !word.split('|').any(is_option);
        Some(match self.words.get(1..)?.iter().rfind(is_plain) {
            Some(word) => word.split('|').collect(),
            None => self.programs.iter().map(|(name, _)| name.as_str()).collect(),
        })
    }

    pub fn any_matches(patterns: &[Self], command: &Command) -> bool {
        let program = command.program();
        patterns.iter().any(|it| it.names(program) && it.find(command).is_some())
    }

    /// Runs for every pattern and command, so it searches no text that it need not.
    fn names(&self, program: &str) -> bool {
        let is_program = |(name, is_wild): &(String, bool)| match is_wild {
            true => wildcard(name, program),
            false => name == program,
        };
        self.programs.is_empty() || self.programs.iter().any(is_program)
    }

    /// The word of `command` that each word of the pattern matched, in the pattern's order.
    pub fn find<'a>(&self, command: &'a Command) -> Option<Vec<&'a Word>> {
        if !self.names(command.program()) {
            return None;
        }
        let assigned = |pattern: &String| {
            command.assignments.iter().find(|word| any_wildcard(pattern, &word.text))
        };
        let mut found: Vec<_> = self.assignments.iter().map(assigned).collect::<Option<_>>()?;
        if let Some((_, patterns)) = self.words.split_first() {
            found.push(command.words.first()?);
            Arguments::of(command).find(patterns, &mut found)?;
        }
        Some(found)
    }
}

/// A command's arguments, with what is known of how its program reads them.
struct Arguments<'a> {
    words: &'a [Word],
    program: &'a str,
    git: Option<GitCall<'a>>,
}

impl<'a> Arguments<'a> {
    fn of(command: &'a Command) -> Self {
        Self { words: command.args(), program: command.program(), git: GitCall::of(command) }
    }

    fn find(&self, patterns: &[String], found: &mut Vec<&'a Word>) -> Option<()> {
        let mut next = 0;
        let mut previous_flag = None;
        for pattern in patterns {
            let is_flag = pattern.split('|').any(is_option);
            let matches_at = |at: &usize| {
                self.words.get(*at).is_some_and(|word| any_wildcard(pattern, &word.text))
            };
            let at = match previous_flag.map(|flag| flag + 1).filter(matches_at) {
                _ if is_flag => pattern.split('|').find_map(|option| self.find_option(option))?,
                // The value of the flag before it, which may stand anywhere.
                Some(value) if !self.is_git_subcommand(value) => value,
                _ => {
                    let at = (next..self.words.len())
                        .filter(|&at| next > 0 || self.may_lead(at))
                        .find(matches_at)?;
                    next = at + 1;
                    at
                }
            };
            previous_flag = is_flag.then_some(at);
            found.push(&self.words[at]);
        }
        Some(())
    }

    /// Whether the word at `at` can be the first plain word of a pattern.
    fn may_lead(&self, at: usize) -> bool {
        if self.git.is_some() {
            return self.is_git_subcommand(at);
        }
        // Which options take a value is not known, so any word after one may be its value.
        let is_setting = |word: &Word| word.text.starts_with(['-', '+']);
        let takes_value = |word: &Word| word.text.starts_with('-') && !word.text.contains('=');
        let is_skipped =
            |at: usize| is_setting(&self.words[at]) || at > 0 && takes_value(&self.words[at - 1]);
        !listed(HAS_SUBCOMMANDS, self.program) || (0..at).all(is_skipped)
    }

    fn is_git_subcommand(&self, at: usize) -> bool {
        self.git.as_ref().is_some_and(|git| at + 1 + git.args.len() == self.words.len())
    }

    fn find_option(&self, pattern: &str) -> Option<usize> {
        if !is_option(pattern) || pattern == "--" {
            return self.words.iter().position(|word| wildcard(pattern, &word.text));
        }
        let whole = self.options().find(|&(_, option)| {
            let name = option.split_once('=').map_or(option, |(name, _)| name);
            wildcard(pattern, option) || wildcard(pattern, name)
        });
        whole.map(|(at, _)| at).or_else(|| self.find_letters(pattern))
    }

    /// Finds `-rf` in `-fr`, `-r -f` and `-vrf`.
    fn find_letters(&self, pattern: &str) -> Option<usize> {
        let wanted = &pattern[1..];
        let is_cluster =
            wanted.len() <= MAX_CLUSTER && wanted.bytes().all(|c| c.is_ascii_alphanumeric());
        if !is_cluster || listed(ONE_DASH_OPTIONS, self.program) {
            return None;
        }
        let find =
            |letter| self.options().find(|(_, option)| self.letters(option).contains(letter));
        wanted.chars().map(find).collect::<Option<Vec<_>>>()?.first().map(|&(at, _)| at)
    }

    /// The options before `--`, without the values that only look like one: `-m "-n"`.
    fn options(&self) -> impl Iterator<Item = (usize, &'a str)> {
        let texts = self.words.iter().map(|word| word.text.as_str());
        let mut value_follows = false;
        texts.take_while(|&text| text != "--").enumerate().filter(move |&(_, text)| {
            let is_value = std::mem::take(&mut value_follows);
            if !is_value && is_option(text) {
                value_follows = self.letters(text).len() + 1 == text.len()
                    && text.ends_with(|c| self.takes_value(c));
            }
            !is_value && is_option(text)
        })
    }

    /// The one-letter options in a word.
    fn letters(&self, option: &'a str) -> &'a str {
        let body = &option[1..];
        let cluster = body.find(|c| self.takes_value(c)).map_or(body, |valued| &body[..=valued]);
        if cluster.bytes().all(|c| c.is_ascii_alphanumeric()) {
            cluster
        } else {
            // In `-i.bak` and `-n fix`, only the first is surely an option.
            body.get(..1).filter(|first| *first != "-" && !body.contains(' ')).unwrap_or_default()
        }
    }

    fn takes_value(&self, letter: char) -> bool {
        let subcommand = self.git.as_ref().map(|git| git.subcommand.text.as_str());
        GIT_VALUED
            .iter()
            .any(|&(name, letters)| subcommand == Some(name) && letters.contains(letter))
    }
}

fn is_option(word: &str) -> bool {
    word.len() > 1 && word.starts_with('-')
}

fn listed(list: &str, name: &str) -> bool {
    list.split_ascii_whitespace().any(|item| item == name)
}

fn any_wildcard(alternatives: &str, text: &str) -> bool {
    alternatives.split('|').any(|pattern| wildcard(pattern, text))
}

/// Only `*` is special, and unlike in a path glob it also matches `/`.
fn wildcard(pattern: &str, text: &str) -> bool {
    let Some((head, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, tail) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = text.strip_prefix(head).and_then(|text| text.strip_suffix(tail));
    let after = |text: &'_ str, part: &str| text.find(part).map(|at| at + part.len());
    inner.is_some_and(|inner| {
        middle.split('*').try_fold(0, |at, part| Some(at + after(&inner[at..], part)?)).is_some()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matches(pattern: &str, line: &str) -> bool {
        let parsed = CommandPattern::parse(line).unwrap();
        let words = |texts: Vec<String>| {
            texts.into_iter().map(|text| Word { text, ..Word::default() }).collect()
        };
        let command = Command {
            words: words(parsed.words),
            assignments: words(parsed.assignments),
            ..Command::default()
        };
        CommandPattern::parse(pattern).unwrap().find(&command).is_some()
    }

    #[test]
    fn a_pattern_tells_a_command_from_its_near_miss() {
        let cases = [
            (
                "git push --force|-f",
                "/usr/bin/git -C x push origin -uf",
                "git push --force-with-lease",
            ),
            ("git push", "git --no-pager push", "git stash push"),
            ("git push", "git -c a=b push", "git --no-pager log --grep push"),
            ("git push main", "git push origin main", "git push origin maintenance"),
            ("git push +*", "git push origin +refs/heads/x", "git push origin x"),
            ("git commit -n", "git commit -anm fix", "git commit -amnote"),
            ("git commit -n", "git commit -m fix -n", "git commit -m -n"),
            (
                "git -c core.hooksPath=* commit",
                "git -c core.hooksPath=/dev/null commit",
                "git -c a=b commit",
            ),
            ("git checkout --", "git checkout HEAD -- a", "git checkout a"),
            ("rm -rf", "rm x -f -vr", "rm -r -- -f"),
            ("rm build", "rm -r dist build", "rm builds"),
            ("sed -i", "sed -i.bak s/a/b/ f", "sed --include f"),
            ("find -delete", "find . -delete", "find . -depth -ls"),
            ("kubectl delete", "kubectl -n prod delete pod", "kubectl get pod delete"),
            ("kubectl delete -n prod", "kubectl -n prod delete pod", "kubectl -n dev delete pod"),
            ("cargo test", "cargo +nightly test", "cargo run test"),
            (
                "terraform apply -auto-approve",
                "terraform -chdir=x apply -auto-approve=true",
                "terraform apply",
            ),
            ("python* -m pip", "python3.12 -m pip install", "python3 -m venv x"),
            ("HUSKY=0 git commit", "A=1 HUSKY=0 git commit", "HUSKY=1 git commit"),
            ("./scripts/deploy.sh", "scripts/deploy.sh", "cat scripts/deploy.sh"),
            ("curl *a*b*.sh", "curl x/a/b/c.sh", "curl x/b/a.sh"),
        ];
        for (pattern, hit, miss) in cases {
            assert!(matches(pattern, hit), "`{pattern}` should match `{hit}`");
            assert!(!matches(pattern, miss), "`{pattern}` should not match `{miss}`");
        }
    }
}
