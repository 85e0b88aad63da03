use hookwright_rules::Event::*;
use hookwright_rules::RuleFile;

fn parse(verdict: &str, keys: &str) -> Result<RuleFile, hookwright_rules::format::Mistake> {
    RuleFile::parse(&format!("[rules.r]\nverdict = '{verdict}'\n{keys}"))
}

#[test]
fn the_event_follows_from_the_verdict_and_the_conditions() {
    let cases = [
        ("refuses", "when.runs = 'rm'", PreToolUse),
        ("refuses", "when.prompt = 'x'", UserPromptSubmit),
        ("refuses", "when.changed = '*.rs'", Stop),
        ("refuses", "when.changed = '*.rs'\nwhen.runs = 'git commit'", PreToolUse),
        ("refuses", "unless.last_message = 'x'", Stop),
        ("rewrites", "redact = true", PostToolUse),
        ("injects", "message = 'x'", SessionStart),
        ("injects", "message = 'x'\nwhen.failed = true", PostToolUse),
        ("observes", "run = 'x'\nwhen.writes = '*'", PostToolUse),
        ("warns", "message = 'x'\nwhen.event.notification_type = 'x'", Notification),
        ("nudges", "message = 'x'\nwhen.runs = 'x'", PreToolUse),
        ("arms", "marker = 'x'", SessionStart),
    ];
    for (verdict, keys, event) in cases {
        assert_eq!(*parse(verdict, keys).unwrap().rules[0].on, [event], "{keys}");
    }
}

#[test]
fn a_rule_that_could_not_act_is_an_error_at_its_line() {
    let cases = [
        ("refuses", "when.write = 'a'", "unknown key `write`", "did you mean `writes`?"),
        (
            "refuses",
            "on = 'Stop'\nwhen.runs = 'a'",
            "`when.runs` can never hold on Stop",
            "PreToolUse",
        ),
        ("refuses", "on = 'PretoolUse'", "unknown value", "did you mean `PreToolUse`?"),
        ("refuses", "when.output = 'a'", "can never hold", "where a rule that refuses cannot act"),
        ("refuses", "on = 'Stop'\nask = true", "`ask` has no effect on Stop", "PreToolUse"),
        ("injects", "message = 'a'\non = 'Stop'", "cannot act on Stop", "SessionStart"),
        (
            "refuses",
            "when.content = [\n'a',\n'(b']",
            "invalid regular expression: unclosed group",
            "",
        ),
        ("refuses", "when.content = \"a\\.b\"", "escape", "single quotes"),
        ("refuses", "when.runs = []", "empty list", "remove"),
        ("refuses", "when.runs = 'curl | sh'", "one simple command", "without spaces"),
        ("refuses", "when.writes = 'src\\lib.rs'", "not a gitignore-style glob", "forward slashes"),
        ("refuses", "when.writes = 'a/[b'", "invalid glob", ""),
        ("refuses", "when.writes = '!a'", "exceptions alone", "**"),
        ("refuses", "when.tool = 'bash'", "no tool is called", "did you mean `Bash`?"),
        ("refuses", "when.agent = 'Claude Code'", "no agent", "claude"),
        ("refuses", "marker = 'a'", "does not use `marker`", "when.marker"),
        ("refuses", "run = 'a'\ntimeout = 30000", "in seconds", ""),
        ("refuses", "why\u{a0}= 'a'", "key", "no-break space"),
        ("refuses", "why = “a”", "quote", "curly quotes"),
        ("refuses", "run = ' '", "`run` is empty", "fill it in"),
        ("refuses", "on = []", "`on` is empty", "fill it in"),
        ("rewrites", "replace = {}", "`replace` is empty", "fill it in"),
        ("rewrites", "set.command = 'nice {command}'", "no placeholders", "replace"),
        ("refuses", "when.runs = '^git push'", "not a regular expression", "git push"),
        ("refuses", "when.tool = 'Edit'\nwhen.runs = 'a'", "can never hold for Edit", "when.tool"),
        (
            "refuses",
            "when.tool = 'Read'\nwhen.writes = 'a'",
            "can never hold for Read",
            "when.tool",
        ),
        ("refuses", "run = 'a'\ntimeout = '30s'", "expected a whole number", ""),
        ("refuses", "off = ['git']", "unknown key `off`", "top of the file"),
        ("nudges", "on = 'PostToolUseFailure'", "unknown value", "when.failed"),
        ("observes", "on = 'Stop'\nrun = 'fmt {files}'", "would never run", "when.changed"),
    ];
    for (verdict, keys, message, help) in cases {
        let mistake = parse(verdict, keys).unwrap_err();
        assert!(mistake.message.contains(message), "{keys}: {mistake}");
        assert!(mistake.help.clone().unwrap_or_default().contains(help), "{keys}: {mistake:?}");
        assert_eq!(mistake.line, keys.lines().count() + 2, "{keys}");
    }
    assert!(parse("rewrites", "").unwrap_err().message.contains("needs `replace`"));
}

#[test]
fn off_names_only_built_in_rules() {
    assert!(RuleFile::parse("off = ['git', 'git.no-verify']").is_ok());
    let mistake = RuleFile::parse("\noff = ['git.noverify']").unwrap_err();
    assert_eq!(
        (mistake.line, mistake.help.unwrap().as_str()),
        (2, "did you mean `git.no-verify`?")
    );
}

#[test]
fn a_file_saved_on_windows_gives_the_same_rules() {
    let clean =
        "[rules.b]\nverdict = 'observes'\nrun = '''\na\nb'''\n[rules.a]\nverdict = 'refuses'\n";
    let file = RuleFile::parse(clean).unwrap();
    assert_eq!(
        file.rules.iter().map(|rule| (rule.id.as_str(), rule.line)).collect::<Vec<_>>(),
        [("b", 1), ("a", 6)]
    );
    assert_eq!(RuleFile::parse(&format!("\u{feff}{}", clean.replace('\n', "\r\n"))).unwrap(), file);
}

#[test]
fn a_definition_is_the_same_however_it_is_laid_out() {
    let definition = |keys| parse("refuses", keys).unwrap().rules.remove(0).definition;
    let expected = r#"{"run":"a","verdict":"refuses","when":{"runs":"b"}}"#;
    assert_eq!(definition("run = 'a'\nwhen.runs = 'b'"), expected);
    assert_eq!(definition("when = { runs = \"b\" } # why\nmust_fire = ['b']\nrun = 'a'"), expected);
}
