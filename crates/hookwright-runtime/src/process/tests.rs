use std::path::Path;

use super::*;

fn sh(script: &str, options: Options<'_>) -> Finished {
    run(shell(script), &options).unwrap()
}

fn eventually(holds: impl Fn() -> bool) -> bool {
    (0..2000).any(|_| holds() || (std::thread::sleep(Duration::from_millis(10)), false).1)
}

/// What `ps` says of a process: nothing once it is gone, `Z` while it is a zombie.
fn state(pid: &str) -> String {
    if cfg!(target_os = "linux") {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", pid.trim()));
        return stat.unwrap_or_default().split(' ').nth(2).unwrap_or_default().to_owned();
    }
    sh(&format!("ps -o stat= -p {pid}"), Options::default()).stdout.text().trim().to_owned()
}

fn line_in(path: &Path) -> String {
    let read = || std::fs::read_to_string(path).unwrap_or_default();
    assert!(eventually(|| read().ends_with('\n')));
    read()
}

#[test]
fn streams_and_exit_code_come_back() {
    let done = sh("cat; echo oops >&2; exit 3", Options { input: b"in", ..Options::default() });
    assert_eq!(
        (done.end, done.stdout, done.stderr),
        (End::Exited(3), "in".into(), "oops\n".into())
    );
}

#[test]
fn merged_output_keeps_its_order() {
    let done =
        sh("echo a; echo b >&2; echo c", Options { merge_output: true, ..Options::default() });
    assert_eq!(done.stdout.text(), "a\nb\nc\n");
}

#[test]
fn large_input_arrives_whole_or_may_be_ignored() {
    let options = Options { input: &vec![b'x'; 3_000_000], ..Options::default() };
    assert_eq!(sh("wc -c", options).stdout.text().trim(), "3000000");
    assert!(sh("true", options).succeeded());
}

#[test]
fn long_output_keeps_its_head_or_its_tail() {
    let script = "echo first; yes | head -n 200000; echo last";
    for (keep, kept) in [(Keep::Head(5), "first"), (Keep::Tail(5), "last\n")] {
        let done = sh(script, Options { keep, ..Options::default() });
        assert_eq!(done.stdout, Captured { bytes: kept.into(), truncated: true });
    }
}

#[test]
fn a_time_out_ends_the_whole_group_even_if_it_ignores_sigterm() {
    let options = Options { timeout: Duration::from_secs(1), ..Options::default() };
    let done = sh("trap '' TERM; sleep 600 & echo $!; exec >&- 2>&-; wait", options);
    assert_eq!(done.end, End::TimedOut);
    assert!(eventually(|| matches!(state(&done.stdout.text()).as_str(), "" | "Z")));
}

#[test]
fn a_descendant_that_floods_the_pipes_is_not_waited_for() {
    let done = sh("echo done; yes >&2 &", Options::default());
    assert_eq!((done.end, done.stdout), (End::Exited(0), "done\n".into()));
}

#[test]
fn another_thread_can_cancel() {
    let cancel = Cancel::new().unwrap();
    let remote = cancel.clone();
    std::thread::spawn(move || remote.cancel());
    let done = sh("sleep 600", Options { cancel: Some(&cancel), ..Options::default() });
    assert_eq!(done.end, End::Cancelled);
    assert!(cancel.is_cancelled());
}

#[test]
fn a_signal_is_told_from_an_exit() {
    assert_eq!(sh("kill -9 $$", Options::default()).end, End::Signalled(9));
}

#[test]
fn a_detached_child_gets_its_input_and_leaves_no_zombie() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = shell("wc -c > count; echo $$ > pid");
    command.current_dir(&folder);
    detach(command, &vec![b'x'; 1_000_000]).unwrap();
    let pid = line_in(&folder.path().join("pid"));
    assert_eq!(line_in(&folder.path().join("count")).trim(), "1000000");
    assert!(eventually(|| state(&pid).is_empty()));
}
