use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::*;

const THREE: &str = r#"{
  "hooks": {
    "Stop": [
      {
        "hooks": [
          { "command": "a" },
          { "command": "b" },
          { "command": "c" }
        ]
      }
    ]
  }
}
"#;

fn open(text: &str, shape: Shape) -> HookFile {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, text).unwrap();
    HookFile::open(file.path(), shape).unwrap()
}

fn command(text: &str) -> Value {
    json!({"type": "command", "command": text})
}

fn ids(file: &HookFile) -> Vec<HookId> {
    file.hooks().into_iter().map(|hook| hook.id).collect()
}

fn commands(file: &HookFile) -> String {
    file.hooks().iter().filter_map(Hook::command).collect()
}

fn json_of(file: &HookFile) -> Value {
    Document::parse(file.text()).unwrap().get("").unwrap()
}

#[test]
fn a_new_hook_follows_the_layout_of_the_file() {
    let mut file = open("\u{feff}{\r\n\t\"model\": \"x\" // mine\r\n}\r\n", Shape::Flat);
    file.add("stop", Some("*"), &json!({"command": "a"})).unwrap();
    let expected = "\u{feff}{\n\t\"model\": \"x\", // mine\n\t\"hooks\": {\n\t\t\"stop\": [\n\t\t\t{\n\
        \t\t\t\t\"matcher\": \"*\",\n\t\t\t\t\"command\": \"a\"\n\t\t\t}\n\t\t]\n\t}\n}\n";
    assert_eq!(file.text(), expected.replace('\n', "\r\n"));
}

#[test]
fn add_then_remove_keeps_what_was_empty_before() {
    let texts = [
        "{}",
        "{}\n",
        "{ }",
        "{\n}\n",
        "{\n  // nothing\n}",
        r#"{"hooks":{}}"#,
        "{\n  \"hooks\": {}\n}",
        "{\n  \"hooks\": {\n    \"Stop\": [],\n  },\n}",
        r#"{"hooks": {"Stop": [{"hooks": []}]}}"#,
        r#"{"a":1}"#,
        THREE,
    ];
    for text in texts {
        for shape in [Shape::Groups, Shape::Flat] {
            let mut file = open(text, shape);
            let added = ["Stop", "a/b~", "Stop"].map(|event| file.add(event, None, &command("x")));
            for id in [2, 0, 1].map(|index| added[index].as_ref().unwrap()) {
                file.remove(id).unwrap();
            }
            assert_eq!(file.text(), text);
        }
    }
}

#[test]
fn a_disabled_hook_leaves_the_list_that_agents_read() {
    let mut file = open(r#"{"hooks": {"Stop": [{"hooks": [{"command": "a"}]}]}}"#, Shape::Groups);
    file.disable(&ids(&file)[0]).unwrap();
    let group = json!({"hooks": [], "disabledHooks": [{"command": "a"}]});
    assert_eq!(json_of(&file), json!({"hooks": {"Stop": [group]}}));

    let mut file = open(r#"{"hooks": {"stop": [{"command": "a"}]}}"#, Shape::Flat);
    file.disable(&ids(&file)[0]).unwrap();
    let expected = json!({"hooks": {"stop": []}, "parkedHooks": {"stop": [{"command": "a"}]}});
    assert_eq!(json_of(&file), expected);
}

#[test]
fn hooks_come_back_in_order_however_they_are_switched() {
    let orders = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
    let minified = json_of(&open(THREE, Shape::Groups)).to_string();
    for text in [THREE, &minified] {
        for (off, on) in orders.iter().flat_map(|off| orders.map(|on| (off, on))) {
            let mut file = open(text, Shape::Groups);
            let before = ids(&file);
            off.iter().for_each(|&index| file.disable(&before[index]).unwrap());
            assert_eq!(ids(&file), before);
            on.iter().for_each(|&index| file.enable(&before[index]).unwrap());
            assert_eq!(file.text(), text);
        }
    }
}

#[test]
fn a_disabled_hook_keeps_its_place_when_an_earlier_one_is_removed() {
    let mut file = open(THREE, Shape::Groups);
    let ids = ids(&file);
    file.disable(&ids[1]).unwrap();
    file.remove(&ids[0]).unwrap();
    file.enable(&ids[1]).unwrap();
    assert_eq!(commands(&file), "bc");
    assert_eq!(file.hooks()[1].position, Some(Position { group: 0, handler: 1 }));
    assert_eq!(file.hooks()[1].line, 7);
}

#[test]
fn an_empty_list_of_disabled_hooks_stays() {
    let text = r#"{"hooks": {"Stop": [{"disabledHooks": [], "hooks": [{"command": "a"}]}]}}"#;
    let mut file = open(text, Shape::Groups);
    let id = &ids(&file)[0];
    file.disable(id).and_then(|()| file.enable(id)).unwrap();
    assert_eq!(file.text(), text);
}

#[test]
fn what_cannot_be_edited_is_refused_with_its_line() {
    let fault = |text| Document::parse(text).unwrap_err();
    assert_eq!(fault("{\n\"a\": 1\n\"b\": 2}").line, 2);
    assert_eq!(fault("\n[]").to_string(), "line 2: the file must be an object");
    assert!(Document::parse(&"[".repeat(100_000)).is_err());

    let mut file = open("{\n\"hooks\": {\"Stop\": 3}}", Shape::Groups);
    let error = file.add("Stop", None, &command("a")).unwrap_err();
    assert!(error.to_string().ends_with(":2: `Stop` must be a list"), "{error}");
    assert!(file.add("Other", None, &json!(3)).is_err());
    assert!(matches!(file.remove(&"none".into()), Err(Error::NoSuchHook(_))));
    assert!(!file.is_edited());
}

#[test]
fn any_value_can_be_set_renamed_and_pruned() {
    let mut document = Document::parse("{\"a\": 1 /* one */}").unwrap();
    document.set("/a", &json!(2)).unwrap();
    document.rename("/a", "b").unwrap();
    document.push("/c/d", &json!(3)).unwrap();
    assert_eq!(document.get(""), Some(json!({"b": 2, "c": {"d": [3]}})));
    document.prune("/c/d/0").unwrap();
    assert_eq!(document.text(), "{\"b\": 2 /* one */}");
}

#[test]
fn saving_keeps_links_and_mode_and_can_leave_a_backup() {
    let folder = tempfile::tempdir().unwrap();
    let [real, link, backup] = ["real", "link", "old/copy"].map(|name| folder.path().join(name));
    symlink("real", &link).unwrap();
    TextFile::open(&link).unwrap().save("one").unwrap();
    fs::set_permissions(&real, PermissionsExt::from_mode(0o660)).unwrap();

    let mut file = TextFile::open(&link).unwrap();
    file.back_up(&backup).unwrap();
    file.save("two").unwrap();
    assert!(link.is_symlink());
    for (path, text) in [(&real, "two"), (&backup, "one")] {
        assert_eq!(fs::read_to_string(path).unwrap(), text);
        assert_eq!(fs::metadata(path).unwrap().permissions().mode() & 0o777, 0o660);
    }
}

#[test]
fn a_file_that_changed_or_is_read_only_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("settings.json");
    let mut file = TextFile::open(&path).unwrap();
    fs::write(&path, "theirs").unwrap();
    assert!(matches!(file.save("ours"), Err(Error::Changed(_))));

    fs::set_permissions(&path, PermissionsExt::from_mode(0o444)).unwrap();
    assert!(TextFile::open(&path).unwrap().delete().is_err());
    assert_eq!(fs::read_to_string(&path).unwrap(), "theirs");
}

/// Hooks `a`, `b` and so on, with odd spacing and comments between all tokens.
fn untidy_file() -> impl Strategy<Value = (String, Shape)> {
    let space =
        prop::sample::select(vec!["", "", " ", "\n  ", "\r\n\t", " // x, y\n", "/*,*/", "\n\n"]);
    (1..4usize, any::<[bool; 2]>(), prop::collection::vec(space, 64)).prop_map(
        |(count, [flat, trailing_comma], spaces)| {
            let hooks = ["a", "b", "c"].map(|name| format!(r#"{{ "command" : "{name}" }}"#));
            let list = hooks[..count].join(" , ") + if trailing_comma { " ," } else { "" };
            let entries = if flat { list } else { format!(r#"{{ "hooks" : [ {list} ] }}"#) };
            let tokens = format!(r#"{{ "hooks" : {{ "Stop" : [ {entries} ] }} }}"#);
            let text = tokens.split(' ').zip(spaces).flat_map(|(token, space)| [token, space]);
            (text.collect(), if flat { Shape::Flat } else { Shape::Groups })
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn an_edit_and_its_opposite_give_back_the_same_bytes((text, shape) in untidy_file()) {
        let mut file = open(&text, shape);
        for id in ids(&file) {
            file.disable(&id)?;
            prop_assert!(!file.hook(&id)?.enabled);
            file.enable(&id)?;
            prop_assert_eq!(file.text(), &text);
        }
        for event in ["Stop", "Other"] {
            let id = file.add(event, Some("Bash"), &command("new"))?;
            file.disable(&id)?;
            file.remove(&id)?;
            prop_assert_eq!(file.text(), &text);
        }
    }

    #[test]
    fn no_sequence_of_edits_disturbs_the_other_hooks(
        (text, shape) in untidy_file(),
        steps in prop::collection::vec((0..5, any::<prop::sample::Index>()), 1..8),
    ) {
        let mut file = open(&text, shape);
        let states = |file: &HookFile| -> Vec<_> {
            file.hooks().into_iter().map(|hook| (hook.id, hook.enabled)).collect()
        };
        let mut expected = states(&file);
        for (step, pick) in steps {
            prop_assume!(!expected.is_empty());
            let index = pick.index(expected.len());
            match step {
                0 => file.remove(&expected.remove(index).0)?,
                1 | 2 => file.disable(&expected[index].0).map(|()| expected[index].1 = false)?,
                _ => file.enable(&expected[index].0).map(|()| expected[index].1 = true)?,
            }
            prop_assert_eq!(states(&file), expected.clone());
        }
    }
}
