use hookwright_rules::Refusal::{Ask, Deny};
use hookwright_rules::{Action, Event, RuleSet, packs};
use serde_json::json;

use crate::support::*;

fn refusing(keys: &str) -> Fake {
    Fake::rule("refuses", keys)
}

#[test]
fn a_protected_path_is_protected_on_every_route() {
    let mut world = refusing("when.writes = 'db/frozen/**'\nwhen.exists = true")
        .with_files(&["db/frozen/1.sql", "a"]);
    world.link = Some(("shortcut", "db/frozen"));
    world.splits(
        &[
            "sed -i s/a/b/ db/frozen/1.sql",
            "cd db && echo > frozen/../frozen/1.sql",
            "rm -rf db",
            "mv db/frozen x",
            "rm db/*/*.sql",
            "echo > shortcut/1.sql",
            "cp a ~/p/db/frozen/1.sql",
        ],
        &[
            "cat db/frozen/1.sql",
            "echo > db/frozen/2.sql",
            "rm shortcut",
            "mkdir -p db/frozen",
            "echo 'rm -rf db'",
            "cp -r db /tmp/db",
        ],
    );
    let patch =
        "*** Begin Patch\n*** Add File: b\n+x\n*** Update File: db/frozen/1.sql\n+x\n*** End Patch";
    let routes = [
        write("db/frozen/1.sql", ""),
        tool("apply_patch", json!({ "command": patch })),
        shell(&format!("apply_patch <<'EOF'\n{patch}\nEOF")),
        tool("Delete", json!({ "file_path": "/h/p/db" })),
    ];
    for action in routes {
        assert_eq!(world.refusal(&action), Some(Deny), "{action:?}");
    }
}

#[test]
fn a_veto_excuses_only_its_own_path_or_command() {
    refusing("when.reads = '.env*'\nunless.reads = '.env.example'")
        .splits(&["cat .env.example .env"], &["cat .env.example"]);
    refusing("when.runs = 'rm'\nunless.deletes = 'tmp/**'")
        .splits(&["rm tmp/a b"], &["rm tmp/a tmp/b"]);
    refusing("when.runs = 'git push'\nunless.runs = 'git push -n'")
        .splits(&["git push -n; git push"], &["git push -n"]);
}

#[test]
fn reads_and_writes_speak_of_one_command() {
    refusing("when.reads = 'private/**'\nwhen.writes = 'public/**'")
        .splits(&["cp private/a public/a"], &["cp private/a b; cp c public/a"]);
    refusing("when.writes = '.env'\nunless.reads = '.env.example'")
        .splits(&["cp other .env"], &["cp .env.example .env"]);
}

#[test]
fn a_folder_stands_for_its_files_unless_the_rule_says_otherwise() {
    let files = ["db/deep/a.sql", "web/a.js"];
    refusing("when.deletes = '*.sql'")
        .with_files(&files)
        .splits(&["rm -r db", "rm -rf ."], &["rm -r web"]);
    refusing("when.deletes = '*.sql'\nunless.within = true")
        .with_files(&files)
        .splits(&["rm db/deep/a.sql"], &["rm -r db"]);
    refusing("when.reads = '*.sql'")
        .with_files(&files)
        .splits(&["tar cf /tmp/a.tar db"], &["grep -r x db"]);
}

#[test]
fn content_is_the_text_being_added() {
    let mut world = refusing("when.writes = '*.js'\nwhen.content = '^ *debugger$'");
    let edit = |old, new| {
        tool("Edit", json!({ "file_path": "a.js", "old_string": old, "new_string": new }))
    };
    assert_eq!(world.refusal(&edit("a", "a\r\n  debugger\r\nb")), Some(Deny));
    assert_eq!(world.refusal(&edit("debugger\na", "debugger\nb")), None);
    world.splits(&["cat > a.js <<EOF\ndebugger\nEOF"], &["echo debugger > a.txt; echo b > b.js"]);
}

#[test]
fn fields_of_any_tool_and_event_can_be_matched() {
    let mut world = refusing(
        "when.tool = 'mcp__db__*'\nwhen.input.'query.text' = '(?i)\\bdrop\\b'\nwhen.event.agent_type = '^intern$'",
    );
    let mut query = tool("mcp__db__run", json!({ "query": { "text": "Drop table a" } }));
    assert_eq!(world.refusal(&query), None);
    query.fields.insert("agent_type".into(), "intern".into());
    assert_eq!(world.refusal(&query), Some(Deny));
}

#[test]
fn a_patch_counts_as_the_tools_that_it_stands_for() {
    let patch = |heading| {
        tool("apply_patch", json!({ "command": format!("*** {heading} File: a.rs\n+x") }))
    };
    let mut world = refusing("when.tool = 'Edit'\nwhen.input.file_path = '\\.rs$'");
    assert_eq!(world.refusal(&patch("Update")), Some(Deny));
    assert_eq!(world.refusal(&patch("Add")), None);
}

#[test]
fn a_prompt_matches_in_any_case_and_below_a_length() {
    let mut world = refusing("when.prompt = 'déploy'\nwhen.prompt_under = 12");
    assert_eq!(world.refusal(&prompt("DÉPLOY now")), Some(Deny));
    assert_eq!(world.refusal(&prompt("déploy it some day")), None);
    assert_eq!(world.refusal(&Action { synthetic: true, ..prompt("déploy") }), None);
}

#[test]
fn background_is_the_ampersand_or_the_flag() {
    let mut world = refusing("when.runs = 'cargo test'\nwhen.background = true");
    world.splits(&["cargo test &"], &["cargo test", "sleep 1 & cargo test"]);
    let flagged = tool("Bash", json!({ "command": "cargo test", "run_in_background": true }));
    assert_eq!(world.refusal(&flagged), Some(Deny));
}

#[test]
fn code_that_cannot_be_read_is_asked_about_only_if_it_names_something() {
    let mut world = Fake::new(
        "[rules.a]\nverdict = 'refuses'\nwhen.runs = 'git push -f'\n[rules.b]\nverdict = 'refuses'\nwhen.reads = '.env'",
    );
    for line in ["if true; then git push -f; (", "echo \"a; git push -f", "cat $(find_it)/.env"] {
        assert_eq!(world.refusal(&shell(line)), Some(Ask), "{line}");
    }
    world.splits(
        &["git push -f\n("],
        &["if true; then git push; (", "cat $(find_it)/notes", "cat $(find_it)"],
    );
}

#[test]
fn what_follows_a_failing_cd_counts_for_a_teams_rule_but_not_for_the_packs() {
    let line = "cd missing && terraform destroy";
    refusing("when.runs = 'terraform destroy'").splits(&[line], &[]);
    let mut packs = Fake { rules: RuleSet::new(packs::rules()), ..Fake::default() };
    packs.splits(&[], &[line]);
    assert!(packs.refusal(&shell("terraform destroy")).is_some());
}

#[test]
fn a_fact_that_the_world_lacks_is_unknown_only_when_it_matters() {
    let mut world = refusing("when.runs = 'git commit'\nwhen.branch = 'main'");
    assert_eq!(world.send(&shell("git commit")).unknown, ["r"]);
    assert!(world.send(&shell("git status")).unknown.is_empty());
    assert!(world.send(&event(Event::Stop)).unknown.is_empty());
}

#[test]
fn the_branch_is_the_one_that_the_line_has_switched_to() {
    refusing("when.runs = 'git commit'\nwhen.branch = 'main'").splits(
        &["git switch main && git commit", "git checkout -b x; git checkout main; git commit"],
        &["git checkout -b fix && git add . && git commit && git switch main"],
    );
}

#[test]
fn a_substitution_adds_its_replacement() {
    refusing("when.writes = '*.ts'\nwhen.content = 'debugger'").splits(
        &[
            "sed -i 's/a/debugger/' a.ts",
            "sed -i '' -e 's|a|b|g; s,c/d,debugger,' a.ts",
            "sed -i '/start/a debugger' a.ts",
            "perl -pi -e 's/a/debugger/' a.ts",
        ],
        &["sed -i 's/debugger/a/' a.ts", "sed -i /debugger/d a.ts", "sed s/a/debugger/ a.ts"],
    );
}

#[test]
fn sourcing_reads_and_another_revision_writes() {
    refusing("when.reads = 'keys.sh'").splits(&["source keys.sh", ". ./keys.sh"], &["ls keys.sh"]);
    refusing("when.writes = 'db/**'").splits(
        &["git checkout HEAD~1 -- db/1.sql", "git restore --source main db/1.sql"],
        &[
            "git restore db/1.sql",
            "git checkout HEAD -- db/1.sql",
            "git restore -S -s main db/1.sql",
        ],
    );
}

#[test]
fn what_is_known_of_a_path_or_program_is_grounds_to_ask() {
    let cases = [
        ("when.writes = 'gen/**'", "echo > gen/$NAME.rs", "echo > src/$NAME.rs"),
        ("when.writes = 'gen/**'", "$RM gen/a", "$PAGER gen/a"),
        ("when.runs = 'helm upgrade'", "\"${HELM}\" upgrade shop", "$BREW upgrade"),
    ];
    for (keys, doubtful, harmless) in cases {
        let mut world = refusing(keys);
        assert_eq!(world.refusal(&shell(doubtful)), Some(Ask), "{doubtful}");
        assert_eq!(world.refusal(&shell(harmless)), None, "{harmless}");
    }
}

#[test]
fn a_field_may_be_nested_a_number_or_a_truth_value() {
    let mut world = refusing("when.input.options.force = true\nwhen.input.replicas = [0, 1]");
    for (force, replicas, refusal) in [(true, 0, Some(Deny)), (true, 10, None), (false, 0, None)] {
        let input = json!({ "options": { "force": force }, "replicas": replicas });
        assert_eq!(world.refusal(&tool("mcp__ops__scale", input)), refusal);
    }
}

#[test]
fn a_veto_follows_links_too() {
    let mut world = refusing("when.tool = 'Write'\nunless.writes = 'src/**'");
    world.link = Some(("shortcut", "src"));
    assert_eq!(world.refusal(&write("shortcut/a", "")), None);
    assert_eq!(world.refusal(&write("a", "")), Some(Deny));
}

#[test]
fn an_edit_that_failed_wrote_nothing() {
    let mut action = after(write("a.py", ""), json!("No such text."));
    action.tool.as_mut().unwrap().result.as_mut().unwrap().failed = true;
    for (keys, runs) in [("", 0), ("when.failed = true", 1)] {
        let mut world = Fake::rule("observes", &format!("when.writes = '*'\nrun = 'lint'\n{keys}"));
        world.send(&action);
        assert_eq!(world.jobs.borrow().len(), runs, "{keys}");
    }
}
