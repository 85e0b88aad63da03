//! Wrappers that come with a system: those that change the user, limits or terminal of a command.

use super::{Place, Takes, Wrapper, valued};

pub fn wrapper(name: &str) -> Option<Wrapper> {
    let plain = Wrapper::default();
    Some(match name {
        "command" => Wrapper { idle: "-v -V", place: Place::SameShell, ..plain },
        "noglob" => Wrapper { place: Place::SameShell, ..plain },
        "time" => Wrapper { place: Place::Keyword, ..valued("-f --format -o --output") },
        "coproc" => Wrapper { detach: "*", ..plain },
        "exec" => valued("-a"),
        "nohup" | "busybox" | "chronic" | "ifne" | "unbuffer" | "valgrind" | "proxychains"
        | "proxychains4" | "torsocks" | "fakeroot" | "eatmydata" | "cross-env" | "shx" | "rtk"
        | "arch" | "firejail" | "prlimit" | "dbus-run-session" | "tini" | "dumb-init"
        | "ccache" | "sccache" | "corepack" | "rlwrap" => plain,
        "sudo" | "doas" | "run0" | "pkexec" => Wrapper {
            chdir: "-D --chdir",
            idle: "-l --list -v --validate -K -V -e",
            shell: "-s -i --shell --login",
            detach: "-b --background",
            ..valued("-u --user -g --group -p --prompt -C -h -R -r -t -T -U")
        },
        "su" | "sg" => Wrapper {
            takes: Takes::Options,
            script: "-c --command",
            shell: "*",
            ..valued("-s --shell -g")
        },
        "runuser" => Wrapper {
            takes: Takes::After("--"),
            script: "-c --command",
            skips: 2,
            ..valued("-u --user -g -s")
        },
        "gosu" | "su-exec" | "faketime" | "setarch" => Wrapper { skips: 1, ..plain },
        "taskset" | "chrt" => Wrapper { skips: 1, idle: "-p --pid", ..plain },
        "unshare" | "setpriv" => valued("-S -G --reuid --regid --groups"),
        "numactl" => valued("-C -N -m -i -p"),
        "systemd-run" => Wrapper {
            chdir: "--working-directory",
            environment: "-E --setenv",
            ..valued("-p --property -u --unit --uid --gid --slice --description")
        },
        "sandbox-exec" => valued("-f -n -p -D"),
        "xcrun" => Wrapper { idle: "-f --find", ..valued("--sdk -sdk --toolchain") },
        "perf stat" | "perf record" => valued("-e -o -F -r -p -C --call-graph"),
        "at" | "batch" => Wrapper { takes: Takes::Options, shell: "*", detach: "*", ..plain },
        "screen" => {
            Wrapper { detach: "*", idle: "-r -x -X -l -Q -w", ..valued("-S -t -c -p -Logfile") }
        }
        "tmux new" | "tmux new-session" | "tmux new-window" | "tmux split-window" => Wrapper {
            takes: Takes::CodeOrWords,
            chdir: "-c",
            environment: "-e",
            detach: "*",
            ..valued("-s -n -t -x -y -l -F")
        },
        "tmux send-keys" | "tmux send" => {
            Wrapper { takes: Takes::Keys, detach: "*", ..valued("-t -N") }
        }
        "entr" => Wrapper { takes: Takes::CodeOrWords, ..plain },
        "watchexec" => Wrapper {
            takes: Takes::Code,
            ..valued("-e --exts -w --watch -i --ignore -f --filter -d -s --shell")
        },
        "nodemon" => Wrapper { takes: Takes::Options, script: "-x --exec", ..plain },
        "cargo watch" => Wrapper {
            takes: Takes::After("--"),
            script: "-s --shell",
            ..valued("-x --exec -w --watch -i --ignore -d")
        },
        "git rebase" => Wrapper { takes: Takes::Options, script: "-x --exec", ..valued("-s -X") },
        "timeout" => Wrapper { skips: 1, ..valued("-k --kill-after -s --signal") },
        "nice" => valued("-n --adjustment"),
        "ionice" => Wrapper { idle: "-p", ..valued("-c --class -n --classdata") },
        "stdbuf" => valued("-i -o -e"),
        "caffeinate" => valued("-t -w"),
        "setsid" => Wrapper { detach: "-f --fork", ..plain },
        "flock" => Wrapper { skips: 1, script: "-c --command", ..valued("-w --wait --timeout -E") },
        "strace" | "ltrace" => valued("-e -o -p -s -u -E -P"),
        "xvfb-run" => valued("-n -s --server-args -e -f"),
        "sshpass" => valued("-p -f -d -P"),
        "script" => Wrapper { skips: 1, script: "-c --command", ..plain },
        "watch" => Wrapper { takes: Takes::Code, ..valued("-n --interval") },
        "hyperfine" => Wrapper {
            takes: Takes::Scripts,
            script: "-p --prepare -s --setup -c --cleanup",
            ..valued("-w --warmup -r --runs -m -M -n -S --export-json --export-markdown")
        },
        "concurrently" => Wrapper { takes: Takes::Scripts, ..valued("-n --names -c -p") },
        _ => return None,
    })
}
