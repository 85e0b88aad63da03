//! A refused call in code mode leaves no item, so it is read from the script that made it.

use serde_json::{Value, json};

pub struct Script {
    code: String,
    calls_made: usize,
}

impl Script {
    pub fn new(code: String) -> Self {
        Self { code, calls_made: 0 }
    }

    pub fn advance(&mut self) {
        self.calls_made += 1;
    }

    /// The first call that has not completed. If the script computes its input, the script itself.
    pub fn next_call(&self) -> (String, Value) {
        self.spelt_out().unwrap_or_else(|| ("exec".into(), json!({ "code": self.code })))
    }

    fn spelt_out(&self) -> Option<(String, Value)> {
        let (tool, rest) = self.code.split("tools.").nth(self.calls_made + 1)?.split_once('(')?;
        let input = match tool {
            "apply_patch" => literal(rest)?.into(),
            "exec_command" => {
                json!({ "cmd": literal(rest.split_once("cmd")?.1.split_once(':')?.1)? })
            }
            _ => return None,
        };
        Some((tool.to_owned(), input))
    }
}

/// What a script threw, from its output.
pub fn error(output: &str) -> Option<&str> {
    Some(output.split_once("Script error:\n")?.1)
}

/// The value of the JavaScript string that `code` starts with, unless more is added to it.
fn literal(code: &str) -> Option<String> {
    let mut chars = code.trim_start().chars();
    let quote = chars.next().filter(|quote| "\"'`".contains(*quote))?;
    let mut text = String::new();
    loop {
        match chars.next()? {
            '\\' => text.push(match chars.next()? {
                'n' => '\n',
                't' => '\t',
                other if other.is_alphanumeric() => return None,
                other => other,
            }),
            '$' if quote == '`' && chars.as_str().starts_with('{') => return None,
            end if end == quote => break,
            other => text.push(other),
        }
    }
    chars.as_str().trim_start().starts_with([',', '}', ')']).then_some(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_refused_call_is_the_one_after_those_that_completed() {
        let code = r#"await tools.exec_command({cmd: "ls"});
            await tools.exec_command({ "cmd": 'echo \'a\'', login: false });"#;
        let mut script = Script::new(code.into());
        script.advance();
        assert_eq!(script.next_call(), ("exec_command".into(), json!({ "cmd": "echo 'a'" })));
    }

    #[test]
    fn a_computed_command_is_not_guessed() {
        for command in ["name", "`rm ${x}`", "\"rm \" + x"] {
            let script = Script::new(format!("tools.exec_command({{cmd: {command}}})"));
            assert_eq!(script.next_call().0, "exec");
        }
    }
}
