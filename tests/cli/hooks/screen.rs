//! The terminal screen, driven by keys and drawn into a buffer.

use hookwright::manager::Manager;
use hookwright::manager::screen::App;
use hookwright::places::Places;
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::crossterm::event::{Event, KeyCode};

use super::{FILE, Project, SETTINGS, column, project};

const INSIDE: &str = "HOOKWRIGHT_TEST_BARE";

/// The screen runs in this process, where a variable such as `CODEX_HOME` would lead it to real
/// settings. So the calling test runs again with an empty environment, and `test` runs there.
fn in_empty_environment(test: impl FnOnce()) {
    if std::env::var_os(INSIDE).is_some() {
        return test();
    }
    let (home, thread) = (Project::new(), std::thread::current());
    let mut command = home.command(std::env::current_exe().unwrap());
    command.envs(std::env::vars().filter(|(name, _)| name.starts_with("INSTA_")));
    command.env(INSIDE, "1").env("INSTA_WORKSPACE_ROOT", env!("CARGO_MANIFEST_DIR"));
    let done = home.finish(command.args([thread.name().unwrap(), "--exact"]), "");
    assert!(done.stdout.contains("test result: ok. 1 passed"), "{done}");
}

struct Screen(App);

impl Screen {
    fn open(project: &Project) -> Self {
        let places = Places {
            root: project.root.clone(),
            home: project.home.clone(),
            config: project.path("~/.config/hookwright"),
            state: project.path("~/.local/state/hookwright"),
        };
        Self(App::new(Manager::open(places, false, None).unwrap()))
    }

    /// Types `keys`, where arrows, `⏎`, `⇥`, `⌫` and `⎋` stand for theirs, and gives the screen.
    fn press(&mut self, keys: &str) -> String {
        for key in keys.chars() {
            let code = match key {
                '↓' => KeyCode::Down,
                '↑' => KeyCode::Up,
                '←' => KeyCode::Left,
                '→' => KeyCode::Right,
                '⏎' => KeyCode::Enter,
                '⇥' => KeyCode::Tab,
                '⌫' => KeyCode::Backspace,
                '⎋' => KeyCode::Esc,
                letter => KeyCode::Char(letter),
            };
            self.0.handle(Event::Key(code.into()));
        }
        self.0.check();
        self.draw(80, 24)
    }

    fn draw(&mut self, columns: u16, rows: u16) -> String {
        let mut terminal = Terminal::new(TestBackend::new(columns, rows)).unwrap();
        terminal.draw(|frame| self.0.draw(frame)).unwrap();
        let cells = terminal.backend().buffer().content.chunks(columns.max(1).into());
        let lines = cells.map(|line| line.iter().map(|cell| cell.symbol()).collect::<String>());
        lines.map(|line| line.trim_end().to_owned() + "\n").collect()
    }
}

/// Snapshots must not change with every new built-in rule.
fn assert_screens(name: &str, screens: &[String]) {
    let text = screens.join(&format!("{}\n", "=".repeat(80)));
    let totals = regex::Regex::new(r" +(\d+ hooks?) · \d+ rules").unwrap();
    insta::assert_snapshot!(name, totals.replace_all(&text, "  $1 · N rules"), "the screens");
}

#[test]
fn a_hook_is_added_switched_and_deleted() {
    in_empty_environment(|| {
        let project = project();
        let mut screen = Screen::open(&project);
        let mut seen = vec![screen.press("a"), screen.press("⏎⏎Bash(⏎⏎")];
        assert_eq!(project.read(FILE), SETTINGS);
        seen.push(screen.press("⌫⌫⌫⌫⌫bash↓echo new"));
        screen.press("↑←←←⌫B↓⏎");
        let added = project.read(FILE);
        assert_eq!(column(&project, "command")[2], "echo new");

        seen.push(screen.press("/claude echo⏎↓↓ "));
        assert_eq!(column(&project, "state"), ["on", "on", "off", "on"]);
        screen.press(" dn");
        assert_eq!(project.read(FILE), added);
        seen.extend([screen.press("d"), screen.press("y")]);
        assert_eq!(project.read(FILE), SETTINGS);
        assert_screens("adding_switching_and_deleting", &seen);
    });
}

#[test]
fn rules_are_searched_read_and_tried() {
    in_empty_environment(|| {
        let rule = "[rules.thaw]\nverdict = 'refuses'\nwhy = 'It is frozen.'\nwhen.runs = ['thaw', 'melt']";
        let project = project().rules(rule);
        project.write(".env", "TOKEN=1\n");
        let mut screen = Screen::open(&project);
        let seen = ["/FROZEN melt", "⏎⏎", "⎋tcd x && melt it", "⎋ "].map(|keys| screen.press(keys));
        assert!(screen.press("tmelt").contains("PASS"));
        assert!(screen.press("⌫⌫⌫⌫.env⇥").contains("secrets."));
        assert_screens("searching_reading_and_trying", &seen);
    });
}

#[test]
fn findings_reasons_and_control_characters_are_shown_as_text() {
    in_empty_environment(|| {
        let project = Project::new();
        let hook = r#"{"hooks": {"PreToolUse": [{"matcher": "bash", "hooks": [{"type": "command", "command": "echo '\u001b[2J'"}]}]}}"#;
        project.write(FILE, hook);
        project.write(
            "~/.gemini/extensions/lint/hooks/hooks.json",
            r#"{"hooks": {"AfterAgent": [{"hooks": [{"type": "command", "command": "true"}]}]}}"#,
        );
        project.write(".cursor/hooks.json", "{");
        let mut screen = Screen::open(&project);
        assert!(screen.press("").contains("! .cursor/hooks.json:1"));
        assert_screens(
            "findings_and_reasons",
            &["/extensions/lint⏎ ", "⎋/2J⏎⏎"].map(|keys| screen.press(keys)),
        );
    });
}

#[test]
fn a_hook_that_changed_on_disk_is_not_deleted() {
    in_empty_environment(|| {
        let project = project();
        let mut screen = Screen::open(&project);
        let theirs = SETTINGS.replace("echo first", "echo theirs");
        screen.press("d");
        project.write(FILE, &theirs);
        let seen = screen.press("y");
        assert!(seen.contains("changed since") && seen.contains("echo theirs"), "{seen}");
        assert_eq!(project.read(FILE), theirs);
    });
}

#[test]
fn every_view_can_be_drawn_at_any_size() {
    in_empty_environment(|| {
        let project = project();
        let mut screen = Screen::open(&project);
        for keys in ["G", "g⏎↓↓", "⎋d", "na↓↓日本(↓x", "⎋tgit push -f", "⎋/no such thing", "⏎⏎ d↓"]
        {
            screen.press(keys);
            for (columns, rows) in [(0, 0), (1, 1), (12, 4), (40, 10), (300, 90)] {
                assert_eq!(screen.draw(columns, rows).lines().count(), usize::from(rows));
            }
        }
        assert_eq!(project.read(FILE), SETTINGS);
    });
}
