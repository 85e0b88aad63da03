//! The page in headless Chromium, worked by keyboard over the DevTools protocol.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use super::web::Site;
use super::{FILE, Project, SETTINGS, Value, bash, column, eventually, json, project};

const FLAGS: &str = "--headless --remote-debugging-pipe --disable-gpu --disable-quic --no-first-run \
    --disable-background-networking --disable-component-update --disable-sync --disable-dev-shm-usage";

const MARKUP: &str = "echo '<img src=x id=injected>'";

struct Browser {
    child: Child,
    replies: BufReader<ChildStdout>,
    session: Value,
    calls: u64,
    /// Uncaught exceptions, and what the content security policy refused.
    faults: Vec<Value>,
}

impl Browser {
    fn open(project: &Project, url: &str) -> Self {
        let mut command = project.command("sh");
        command.args(["-c", r#"exec chromium "$@" 3<&0 4>&1 >/dev/null 2>&1"#, "sh"]);
        command
            .args(FLAGS.split_whitespace())
            .args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
        command.arg("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        command.arg(format!("--user-data-dir={}", project.path("~/chromium").display()));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(child.stdout.take().unwrap());
        let mut browser = Self { child, replies, session: json!(""), calls: 0, faults: Vec::new() };
        let target = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let attach = json!({ "targetId": target["targetId"], "flatten": true });
        browser.session = browser.call("Target.attachToTarget", attach)["sessionId"].take();
        browser.call("Runtime.enable", json!({}));
        browser.call("Log.enable", json!({}));
        browser.call("Page.navigate", json!({ "url": url }));
        browser
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let call = json!({ "id": self.calls, "sessionId": self.session, "method": method, "params": params });
        write!(self.child.stdin.as_mut().unwrap(), "{call}\0").unwrap();
        loop {
            let message = (&mut self.replies).split(0).next().expect("Chromium has ended").unwrap();
            let mut message: Value = serde_json::from_slice(&message).unwrap();
            if message["id"] == self.calls {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].take();
            }
            if message["method"] == "Runtime.exceptionThrown"
                || message["params"]["entry"]["level"] == "error"
            {
                self.faults.push(message);
            }
        }
    }

    fn evaluate(&mut self, expression: &str) -> Value {
        self.call("Runtime.evaluate", json!({ "expression": expression }))["result"]["value"].take()
    }

    fn shows(&mut self, text: &str) {
        eventually(|| {
            let page = self.evaluate("document.body?.innerText");
            let page = page.as_str().unwrap_or_default();
            page.contains(text).then_some(()).ok_or(format!("no `{text}` in:\n{page}"))
        });
    }

    fn press(&mut self, key: &str) {
        let (code, text) = match key {
            "Enter" => (13, "\r"),
            "Tab" => (9, ""),
            "ArrowDown" => (40, ""),
            letter => (letter.to_uppercase().as_bytes()[0], letter),
        };
        for kind in ["keyDown", "keyUp"] {
            let event =
                json!({ "type": kind, "key": key, "text": text, "windowsVirtualKeyCode": code });
            self.call("Input.dispatchKeyEvent", event);
        }
    }

    fn press_for(&mut self, key: &str, then_shows: &str) {
        self.press(key);
        self.shows(then_shows);
    }

    fn write(&mut self, text: &str) {
        self.call("Input.insertText", json!({ "text": text }));
    }

    fn click(&mut self, selector: &str) {
        self.evaluate(&format!("document.querySelector({}).click()", json!(selector)));
    }

    fn assert_sound(&mut self) {
        assert_eq!(self.evaluate("!document.getElementById('injected')"), true);
        assert!(self.faults.is_empty(), "{:#?}", self.faults);
    }
}

/// Chromium ends when its pipe closes.
impl Drop for Browser {
    fn drop(&mut self) {
        _ = self.child.wait();
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_hook_is_added_switched_and_deleted() {
    let project = project();
    let site = Site::start(&project);
    let mut page = Browser::open(&project, &site.url);
    page.shows("echo first");
    page.press_for("a", "Settings file");
    page.write(MARKUP);
    page.evaluate("document.getElementById('matcher').focus()");
    page.write("(Bash");
    page.shows("not a valid regular expression");
    page.write(")");
    page.press_for("Enter", &format!("Added {MARKUP}"));
    let added = project.read(FILE);
    assert_eq!(column(&project, "command")[2], MARKUP);

    page.press_for(" ", "Switched off");
    assert_eq!(column(&project, "state"), ["on", "on", "off", "on"]);
    page.press_for(" ", "Switched on");
    page.press_for("Enter", "Defined in");
    page.press_for("d", "Delete it for good?");
    page.press("Enter");
    page.press_for("d", "Delete it for good?");
    assert_eq!(project.read(FILE), added);
    page.assert_sound();
    page.press("Tab");
    page.press_for("Enter", "Deleted");
    assert_eq!(project.read(FILE), SETTINGS);
}

#[test]
#[ignore = "needs Chromium"]
fn rules_are_searched_and_tried_and_their_past_is_shown() {
    let project = project().rules("[rules.thaw]\nverdict = 'refuses'\nwhen.runs = 'melt'");
    let command = format!("melt; {MARKUP}");
    project.hook(bash(&command));
    let call =
        json!({ "type": "tool_use", "id": "t1", "name": "Bash", "input": { "command": command } });
    let record = json!({
        "type": "assistant", "sessionId": "s1", "uuid": "u1", "cwd": project.root,
        "timestamp": "2026-01-01T00:00:00Z", "message": { "role": "assistant", "content": [call] },
    });
    let prompt = json!({
        "type": "user", "sessionId": "s1", "uuid": "u0", "cwd": project.root,
        "timestamp": "2026-01-01T00:00:00Z", "message": { "role": "user", "content": "Thaw it." },
    });
    let folder =
        project.root.to_str().unwrap().replace(|letter: char| !letter.is_alphanumeric(), "-");
    project
        .write(&format!("~/.claude/projects/{folder}/s1.jsonl"), format!("{prompt}\n{record}\n"));

    let site = Site::start(&project);
    let mut page = Browser::open(&project, &site.url);
    page.shows("echo first");
    page.press_for("t", "Nothing is run.");
    page.write(&command);
    page.shows("DENY  thaw");
    for view in ["activity", "reach"] {
        page.click(&format!("[href='#{view}']"));
        page.shows(if view == "reach" { "replayed through" } else { "What hookwright decided" });
        page.shows(&command);
    }
    assert_eq!(page.evaluate("document.querySelectorAll('.reach figure svg').length > 0"), true);
    page.press_for("/", "echo first");
    page.write("MELT");
    page.press("ArrowDown");
    page.press_for(" ", "Switched off the rule thaw");
    page.assert_sound();
}
