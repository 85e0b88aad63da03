//! What text filters let through of a file of `NAME=value` lines.

use hookwright_shell::{Command, Options};

use crate::secrets;

const SEARCHING: [&str; 4] = ["grep", "egrep", "fgrep", "rg"];
const SEARCH_VALUED: &str = "-e --regexp -A -B -C -m -g -t --include --exclude --exclude-dir";

/// A search for one of these is after credentials, whatever the file holds.
const TELLING_WORDS: [&str; 7] = ["key", "secret", "token", "pass", "password", "auth", "url"];

/// Parts of a `sed` script that blanks each value.
const BLANKING: [&str; 7] = ["=.*", "=.+", ").*", ").+", "***", "redacted", "REDACTED"];

/// Parts of a Python script that puts the values into its environment, or takes only the names.
const LOADING_CODE: [&str; 4] = ["environ[k", "environ.setdefault(", "'=')[0]", "\"=\")[0]"];

/// Options and subcommands with which a program takes a credential from its input and keeps it.
const LOGGING_IN: [&str; 4] = ["--password-stdin", "--with-token", "login", "secret"];

/// It lets through only names, counts or checksums.
pub fn hides_values(step: &Command) -> bool {
    let any_argument = |test: &dyn Fn(&str) -> bool| step.args().iter().any(|it| test(&it.text));
    match step.program() {
        "wc" | "cksum" | "md5" | "md5sum" | "shasum" | "sha1sum" | "sha256sum" => true,
        "cut" => Options::parse(step.args(), "-d -f --fields").value("-f --fields") == Some("1"),
        "sed" | "perl" => any_argument(&|it| BLANKING.iter().any(|part| it.contains(part))),
        "awk" => {
            any_argument(&|it| it.starts_with("-F") || it.contains("FS"))
                && any_argument(&prints_only_names)
        }
        "jq" => any_argument(&|it| it.contains("keys")),
        "docker" | "gh" | "helm" => any_argument(&|it| LOGGING_IN.contains(&it)),
        python if python.starts_with("python") => {
            let loads = |code: &str| LOADING_CODE.iter().any(|part| code.contains(part));
            any_argument(&loads) || step.stdin.as_deref().is_some_and(loads)
        }
        _ => Search::of(step).is_some_and(|search| search.shows_only_names()),
    }
}

fn prints_only_names(script: &str) -> bool {
    script.split_once("print").is_some_and(|(_, printed)| {
        let printed = printed.replace("length($2)", "").replace("($2", "");
        printed.contains("$1") && !printed.contains("$0") && !printed.contains("$2")
    })
}

/// It takes some lines or fields, and not the whole.
pub fn picks(step: &Command) -> bool {
    ["sed", "awk", "jq", "yq"].contains(&step.program())
        || Search::of(step).is_some_and(|search| !search.options.has("-v"))
}

pub struct Search<'a> {
    options: Options<'a>,
    pattern: String,
}

impl<'a> Search<'a> {
    pub fn of(step: &'a Command) -> Option<Self> {
        SEARCHING.contains(&step.program()).then_some(())?;
        let options = Options::parse(step.args(), SEARCH_VALUED);
        let mut patterns: Vec<_> = options.values("-e --regexp").collect();
        if patterns.is_empty() {
            patterns.push(&options.operands.first()?.text);
        }
        Some(Self { pattern: patterns.join("|").to_lowercase(), options })
    }

    fn shows_only_names(&self) -> bool {
        let pattern = self.pattern.replace("[^=]", "");
        let stops_at_name = !pattern.contains('.') && !pattern.trim_end_matches('=').contains('=');
        let lists_headings = pattern.trim_start_matches('^').starts_with("\\[") || pattern == "^#";
        self.options.has("-q --quiet -c --count -l")
            || self.options.has("-o") && pattern.starts_with('^') && stops_at_name
            || lists_headings && !self.shows_other_lines()
    }

    fn shows_other_lines(&self) -> bool {
        self.options.has("-v --invert-match -A -B -C")
    }

    /// Whether it may show a line of `text` that holds a credential. Only its plain words count.
    /// `is_aimed` says that the file was named, and not swept up with others.
    pub fn finds_credential(&self, text: &str, is_aimed: bool) -> bool {
        let is_secret = |line: &str| {
            line.to_lowercase().contains("key=") || secrets::mask_command(line) != line
        };
        let alternatives = || self.pattern.split('|').map(longest_word);
        let matches = |line: &str| alternatives().any(|word| line.contains(word));
        let mut found = text.lines().filter(|line| matches(&line.to_lowercase()));
        alternatives().any(|word| word.len() < 2 || is_aimed && TELLING_WORDS.contains(&word))
            || self.options.has("-v --invert-match")
            || found.any(|line| self.shows_other_lines() || is_secret(line))
    }
}

/// The longest run of letters outside a character class or an escape.
fn longest_word(pattern: &str) -> &str {
    let outside_classes = pattern.split('[').map(|it| it.split_once(']').map_or(it, |it| it.1));
    let words = outside_classes.flat_map(|part| {
        part.split(|c: char| !c.is_alphanumeric() && !"_\\".contains(c))
            .flat_map(|word| word.split('\\').enumerate())
            .map(|(at, word)| if at == 0 { word } else { word.get(1..).unwrap_or_default() })
    });
    words.max_by_key(|word| word.len()).unwrap_or_default()
}
