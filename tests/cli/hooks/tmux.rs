//! The terminal screen in a real terminal.

use std::fs;

use hookwright::manager::screen::with_screen;

use super::{FILE, Project, SETTINGS, column, eventually, project};
use crate::support::PROGRAM;

/// A server of its own, whose one pane runs a command and then says how the terminal was left.
struct Tmux<'a>(&'a Project);

impl<'a> Tmux<'a> {
    fn start(project: &'a Project, command: &str) -> Self {
        let script = format!(
            "before=$(stty -g); sh -c 'echo $$ > ~/pid; exec \"$@\"' sh {command}; status=$?
             [ \"$before\" = \"$(stty -g)\" ] && echo \"ended with $status, modes as before\"; read _"
        );
        let tmux = Self(project);
        tmux.run(&["new-session", "-d", "-x", "80", "-y", "24", "sh", "-c", &script]);
        tmux
    }

    fn manager(project: &'a Project) -> Self {
        let tmux = Self::start(project, &format!("'{PROGRAM}' hooks"));
        tmux.shows("echo first");
        assert_eq!(tmux.screen_and_cursor(), "1 0\n");
        tmux
    }

    fn run(&self, args: &[&str]) -> String {
        let mut command = self.0.command("tmux");
        command.args(["-u", "-f", "/dev/null", "-S"]).arg(self.0.path("~/tmux")).args(args);
        String::from_utf8(command.output().expect("tmux is needed").stdout).unwrap()
    }

    fn press(&self, keys: &[&str], then_shows: &str) {
        self.run(&[&["send-keys"], keys].concat());
        self.shows(then_shows);
    }

    fn shows(&self, text: &str) {
        eventually(|| {
            let screen = self.run(&["capture-pane", "-p"]);
            screen.contains(text).then_some(()).ok_or(format!("no `{text}` in:\n{screen}"))
        });
    }

    fn screen_and_cursor(&self) -> String {
        self.run(&["display", "-p", "#{alternate_on} #{cursor_flag}"])
    }

    fn is_restored_after(&self, status: i32) {
        self.shows(&format!("ended with {status}, modes as before"));
        assert_eq!(self.screen_and_cursor(), "0 1\n");
    }
}

impl Drop for Tmux<'_> {
    fn drop(&mut self) {
        self.run(&["kill-server"]);
    }
}

#[test]
#[ignore = "needs tmux"]
fn a_hook_is_added_switched_and_deleted() {
    let project = project();
    let tmux = Tmux::manager(&project);
    tmux.press(&["a", "Enter", "Enter", "Bash", "Enter", "echo né", "Enter"], "Added `echo né`");
    let added = project.read(FILE);
    tmux.press(&["Space"], "Switched off");
    assert_eq!(column(&project, "state"), ["on", "on", "off", "on"]);
    tmux.press(&["Space"], "Switched on");
    assert_eq!(project.read(FILE), added);

    tmux.run(&["set-buffer", "dy", ";", "paste-buffer", "-p"]);
    tmux.press(&["d"], "Delete `echo né`");
    assert_eq!(project.read(FILE), added);
    tmux.press(&["y"], "Deleted");
    assert_eq!(project.read(FILE), SETTINGS);
    tmux.run(&["send-keys", "q"]);
    tmux.is_restored_after(0);
}

#[test]
#[ignore = "needs tmux"]
fn a_signal_restores_the_terminal() {
    use rustix::process::{Pid, Signal, kill_process};
    for signal in [Signal::TERM, Signal::HUP, Signal::INT] {
        let project = project();
        let tmux = Tmux::manager(&project);
        let pid = fs::read_to_string(project.path("~/pid")).unwrap().trim().parse().unwrap();
        kill_process(Pid::from_raw(pid).unwrap(), signal).unwrap();
        tmux.is_restored_after(128 + signal.as_raw());
    }
}

#[test]
#[ignore = "needs tmux"]
fn a_panic_restores_the_terminal_and_is_readable() {
    const INSIDE: &str = "HOOKWRIGHT_TEST_PANICS";
    if std::env::var_os(INSIDE).is_some() {
        with_screen(|screen| {
            screen.hide_cursor()?;
            panic!("out of ink")
        })
        .unwrap();
    }
    let (project, program, test) =
        (project(), std::env::current_exe().unwrap(), std::thread::current());
    let (program, test) = (program.display(), test.name().unwrap());
    let tmux =
        Tmux::start(&project, &format!("env {INSIDE}=1 '{program}' {test} --ignored --nocapture"));
    tmux.is_restored_after(101);
    tmux.shows("out of ink");
}
