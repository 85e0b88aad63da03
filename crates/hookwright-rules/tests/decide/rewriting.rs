use hookwright_rules::Refusal::Deny;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::support::*;

fn rewritten(world: &mut Fake, line: &str) -> Option<String> {
    world.send(&shell(line)).input.map(|input| input["command"].as_str().unwrap().to_owned())
}

#[test]
fn words_are_replaced_in_place() {
    let cases = [
        (
            "'npm install' = 'pnpm install'",
            "cd  web &&\tCI=1 'npm' --silent install # npm install",
            Some("cd  web &&\tCI=1 pnpm --silent install # npm install"),
        ),
        (
            "'npm install' = 'pnpm install'",
            "sudo npm install; bash -c 'npm install x'",
            Some("sudo pnpm install; bash -c 'pnpm install x'"),
        ),
        (
            "'npm install' = 'pnpm install'",
            "for d in a b; do npm install $d; done",
            Some("for d in a b; do pnpm install $d; done"),
        ),
        ("'npm install' = 'pnpm install'", "echo npm install; npm run install", None),
        ("'npm install' = 'pnpm install'", "docker exec web npm install", None),
        (
            "npm = 'pnpm', 'npm ci' = 'pnpm i --frozen-lockfile'",
            "npm ci; npm test",
            Some("pnpm i --frozen-lockfile; pnpm test"),
        ),
        (
            "'git push --force' = 'git push --force-with-lease'",
            "git push origin x --force",
            Some("git push origin x --force-with-lease"),
        ),
        (
            "'git commit --no-verify' = 'git commit'",
            "git commit --no-verify -m x",
            Some("git commit -m x"),
        ),
        ("'pip install' = 'uv pip install'", "python3 -m pip install x", None),
        (
            "'pip install' = 'pip install -q'",
            "python -m pip install",
            Some("python -m pip install -q"),
        ),
        ("'rm -f' = 'rm -i'", "rm -rf x", None),
        ("'--colour' = '--color'", "ls --colour", Some("ls --color")),
        (
            "pytest = 'uv run pytest'",
            "pytest -x; uv run pytest",
            Some("uv run pytest -x; uv run pytest"),
        ),
        (
            "'cargo test' = 'cargo test --locked'",
            "cargo test a; cargo test --locked",
            Some("cargo test --locked a; cargo test --locked"),
        ),
        ("grep = 'rg'", "grep a b | wc -l; x=$(grep a b)", None),
        ("grep = 'rg'", "ls | grep a", Some("ls | rg a")),
    ];
    for (pairs, line, expected) in cases {
        let mut world = Fake::rule("rewrites", &format!("replace = {{ {pairs} }}"));
        assert_eq!(rewritten(&mut world, line).as_deref(), expected, "{line}");
    }
}

#[test]
fn a_rewrite_returns_the_whole_input_says_so_and_approves_nothing() {
    let mut world = Fake::rule("rewrites", "replace = { npm = 'pnpm' }");
    let decision = world.send(&tool("Bash", json!({ "command": "npm test", "timeout": 5 })));
    assert_eq!(decision.input, Some(json!({ "command": "pnpm test", "timeout": 5 })));
    assert_eq!(decision.context, ["hookwright (r): `npm` was changed to `pnpm`."]);
    assert_eq!(decision.objection, None);
}

#[test]
fn rewrites_compose_and_refusals_judge_both_ends() {
    let rules = "[rules.a]\nverdict = 'rewrites'\nreplace = { a = 'b' }\n[rules.b]\nverdict = 'rewrites'\nreplace = { b = 'c' }\n";
    assert_eq!(rewritten(&mut Fake::new(rules), "a").as_deref(), Some("c"));
    for forbidden in ["a", "c"] {
        let mut world = Fake::new(&format!(
            "[rules.no]\nverdict = 'refuses'\nwhen.runs = '{forbidden}'\n{rules}"
        ));
        let decision = world.send(&shell("a"));
        assert_eq!(
            (decision.objection.unwrap().refusal, decision.input, decision.context),
            (Deny, None, vec![])
        );
    }
}

#[test]
fn a_call_that_the_agent_would_deny_is_left_for_it_to_deny() {
    let mut world =
        Fake { agent_denies: true, ..Fake::rule("rewrites", "replace = { npm = 'pnpm' }") };
    assert_eq!(world.send(&shell("npm publish")), Default::default());
}

#[test]
fn only_an_unbounded_read_gets_a_limit() {
    let mut world = Fake::rule("rewrites", "when.lines_over = 2000\nset.limit = 500");
    let mut limit = |action| world.send(&action).input.map(|input| input["limit"].clone());
    assert_eq!(limit(tool("Read", json!({ "file_path": "a" }))), Some(json!(500)));
    assert_eq!(limit(tool("Read", json!({ "file_path": "a", "limit": 9000 }))), None);
    assert_eq!(limit(tool("Read", json!({ "file_path": "a", "offset": 4000 }))), None);
    assert_eq!(limit(shell("cat a")), None);
}

#[test]
fn masking_keeps_the_shape_of_a_result() {
    let token = concat!("ghp_", "x7Kq2mZp9Lw4Vb8Nc1Rt6Yh3Js5Df0Ga2UeX");
    let mut world = Fake::rule("rewrites", "redact = true");
    let decision =
        world.send(&after(shell("env"), json!({ "out": ["a", format!("b {token}")], "code": 0 })));
    assert_eq!(
        decision.output,
        Some(json!({ "out": ["a", "b [hookwright masked GitHub token]"], "code": 0 }))
    );
    assert_eq!(world.send(&after(shell("env"), json!("nothing"))), Default::default());
    let picture = json!({ "type": "image", "file": { "base64": token } });
    assert_eq!(world.send(&after(shell("env"), picture)).output, None);
    let container = json!({ "type": "image", "env": token });
    assert!(world.send(&after(shell("env"), container)).output.is_some());
}

/// A piece of a command line, and the same piece as it must come back.
fn piece() -> impl Strategy<Value = (String, String)> {
    let untouched = prop::sample::select(vec![
        "echo npm install",
        "echo 'npm install'",
        "git commit -m \"npm install; é\"",
        "npm run install",
        "npm install | cat",
        "cat <<'EOF'\nnpm install\nEOF\ntrue",
        "x=$(npm install)",
        "npmx install",
        "ls npm",
        "true # npm install\ntrue",
    ]);
    let frames = vec![
        ("", ""),
        ("A='日 本' ", ""),
        ("sudo ", ""),
        ("(cd . && ", ")"),
        ("if true; then ", "; fi"),
        ("sh -c '", "'"),
        ("", " >log 2>&1"),
    ];
    let named = (prop::sample::select(frames), "[ \t]{1,3}", "( +[a-z@/.-]{1,6}){0,2}").prop_map(
        |((open, close), gap, args)| {
            let with = |program| format!("{open}{program}{gap}install{args}{close}");
            (with("npm"), with("pnpm"))
        },
    );
    prop_oneof![untouched.prop_map(|text| (text.to_owned(), text.to_owned())), named]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_rewrite_changes_only_the_words_that_it_names(
        pieces in prop::collection::vec((piece(), prop::sample::select(vec!["; ", " && ", "\n", "  ;\t"])), 1..6),
    ) {
        let (mut line, mut expected) = (String::new(), String::new());
        for ((sent, wanted), joint) in pieces {
            line += &(sent + joint);
            expected += &(wanted + joint);
        }
        let [line, expected] = [line, expected].map(|text| text + "true");
        let mut world = Fake::rule("rewrites", "replace = { 'npm install' = 'pnpm install' }");
        prop_assert_eq!(rewritten(&mut world, &line).unwrap_or(line), expected);
    }
}

#[test]
fn the_model_is_told_the_words_that_it_used() {
    let mut world = Fake::rule("rewrites", "replace = { 'npm install|i' = 'pnpm install' }");
    let told = world.send(&shell("npm i")).context;
    assert_eq!(told, ["hookwright (r): `npm i` was changed to `pnpm install`."]);
}
