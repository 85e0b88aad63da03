//! Fills `{path}` and its kin into messages, and into shell commands as data.

use std::ops::Range;
use std::path::Path;

use hookwright_shell::Machine;

/// Linux refuses to start a program with a variable over 128 KiB.
const MAX_VALUE: usize = 100_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Placeholder<'a> {
    Path,
    Files,
    Command,
    Loss,
    Event(&'a str),
}

/// The placeholders in `template`. `${path}` is the shell's, and other braces are nobody's.
pub fn find(template: &str) -> impl Iterator<Item = (Range<usize>, Placeholder<'_>)> {
    template.match_indices('{').filter_map(|(start, _)| {
        let (name, _) = template[start + 1..].split_once('}')?;
        let is_field = |field: &&str| {
            !field.is_empty() && field.chars().all(|c| c.is_alphanumeric() || "_.-".contains(c))
        };
        let placeholder = match name {
            _ if template[..start].ends_with('$') => return None,
            "path" => Placeholder::Path,
            "files" => Placeholder::Files,
            "command" => Placeholder::Command,
            "loss" => Placeholder::Loss,
            _ => Placeholder::Event(name.strip_prefix("event.").filter(is_field)?),
        };
        Some((start..start + name.len() + 2, placeholder))
    })
}

pub fn uses(template: &str, wanted: Placeholder<'_>) -> bool {
    find(template).any(|(_, placeholder)| placeholder == wanted)
}

pub fn needs_paths(template: &str) -> bool {
    uses(template, Placeholder::Path) || uses(template, Placeholder::Files)
}

/// `template` with each placeholder replaced. `value` also gets the bytes that it stands at.
pub fn fill(
    template: &str,
    mut value: impl FnMut(Placeholder<'_>, Range<usize>) -> String,
) -> String {
    let mut filled = String::new();
    let mut copied = 0;
    for (span, placeholder) in find(template) {
        filled.push_str(&template[copied..span.start]);
        copied = span.end;
        filled.push_str(&value(placeholder, span));
    }
    filled + &template[copied..]
}

/// A shell script and the data that it refers to.
#[derive(Debug, Default)]
pub struct Script {
    pub text: String,
    pub args: Vec<String>,
    pub env: Vec<(String, String)>,
}

impl Script {
    /// No value is ever written into the text: it names variables, and `"$@"` for the files.
    pub fn new(
        template: &str,
        files: &[String],
        value: impl Fn(Placeholder<'_>) -> String,
    ) -> Self {
        let mut script = Self::default();
        script.text = fill(template, |placeholder, span| {
            let quote = quote_at(&template[..span.start]);
            let is_nested = is_evaluated_again(template, span, quote);
            let reference = match placeholder {
                Placeholder::Files if is_nested => {
                    files.iter().map(|file| script.variable(file)).collect::<Vec<_>>().join(" ")
                }
                Placeholder::Files => {
                    script.args = files.to_vec();
                    "${1+\"$@\"}".to_owned()
                }
                _ => script.variable(&value(placeholder)),
            };
            match (is_nested, quote) {
                (false, _) => expanded_here(&reference, quote),
                (true, Some('\'')) => reference,
                (true, Some(_)) => reference.replace('$', "\\$").replace('"', "\\\""),
                (true, None) => format!("'{reference}'"),
            }
        });
        script
    }

    /// `${A+"$A"}` is one word both inside and outside double quotes.
    fn variable(&mut self, value: &str) -> String {
        let name = format!("HOOKWRIGHT_VALUE_{}", self.env.len() + 1);
        let value = value[..value.floor_char_boundary(MAX_VALUE)].replace('\0', "");
        self.env.push((name.clone(), value));
        format!("${{{name}+\"${name}\"}}")
    }
}

fn expanded_here(reference: &str, quote: Option<char>) -> String {
    if quote == Some('\'') { format!("'{reference}'") } else { reference.to_owned() }
}

/// The quote that is open at the end of `script`.
fn quote_at(script: &str) -> Option<char> {
    let mut open = Vec::new();
    let mut chars = script.chars();
    let mut previous = ' ';
    while let Some(c) = chars.next() {
        match (open.last(), c) {
            (Some('\''), '\'') | (Some('"'), '"') | (Some('('), ')') => _ = open.pop(),
            (Some('\''), _) => {}
            (_, '\\') => _ = chars.next(),
            (Some('"'), '(') if previous == '$' => open.push(c),
            (Some('"'), _) => {}
            (_, '\'' | '"' | '(') => open.push(c),
            (_, '#') if previous.is_whitespace() => _ = chars.find(|&c| c == '\n'),
            _ => {}
        }
        previous = c;
    }
    open.pop().filter(|&c| c != '(')
}

/// Whether a value at `span` would be read as code by a second shell, as in `sh -c 'fmt {path}'`.
/// There the reference is left for that shell to expand.
fn is_evaluated_again(template: &str, span: Range<usize>, quote: Option<char>) -> bool {
    const PROBE: &str = "hookwright_probe";
    struct Hostile;
    impl Machine for Hostile {
        fn variable(&self, name: &str) -> Option<String> {
            (name == PROBE).then(|| format!("$({PROBE})"))
        }
    }
    let reference =
        if quote == Some('"') { format!("${{{PROBE}}}") } else { format!("\"${PROBE}\"") };
    let line =
        fill(
            template,
            |_, at| if at == span { expanded_here(&reference, quote) } else { "x".to_owned() },
        );
    let analysis = hookwright_shell::analyse(&line, Path::new("/"), &Hostile);
    analysis.commands.iter().any(|command| command.program() == PROBE)
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;

    const HOSTILE: &str = "a  b'\"; echo ran $(echo ran) `echo ran` * \\";

    fn output(template: &str) -> String {
        let script =
            Script::new(template, &[HOSTILE.to_owned(), "c".to_owned()], |_| HOSTILE.to_owned());
        let mut shell = Command::new("sh");
        let shell = shell.args(["-c", &script.text, "sh"]).args(script.args).envs(script.env);
        String::from_utf8(shell.output().unwrap().stdout).unwrap().replace(HOSTILE, "VALUE")
    }

    #[test]
    fn a_value_stays_one_word_of_data_however_it_is_quoted() {
        let templates = [
            "printf [%s] {path}",
            "printf [%s] \"{path}\"",
            "printf [%s] '{path}'",
            "# it's\nprintf [%s] {event.a_b}",
            "printf [%s] \"$(printf %s '{command}')\"",
            "sh -c 'printf [%s] {path}'",
            "sh -c 'printf [%s] \"{path}\"'",
            "sh -c \"printf [%s] {path}\"",
            "eval printf [%s] {path}",
        ];
        for template in templates {
            assert_eq!(output(template), "[VALUE]", "{template}");
        }
    }

    #[test]
    fn files_are_separate_words() {
        for template in
            ["printf [%s] {files}", "printf [%s] '{files}'", "sh -c 'printf [%s] {files}'"]
        {
            assert_eq!(output(template), "[VALUE][c]", "{template}");
        }
    }

    #[test]
    fn other_braces_are_left_alone() {
        assert_eq!(
            output("path=x; echo ${path} {a} {} '{print $1}' {event.}"),
            "x {a} {} {print $1} {event.}\n"
        );
    }
}
