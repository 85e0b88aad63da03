//! What programs do with their arguments.
//!
//! Most programs are a row in one of three tables: `table` for those that take files, `wrappers`
//! for those that start another command, and `subcommands` for those that have subcommands. The
//! rest need logic of their own, and `follow` says where it is.

mod archives;
mod copies;
mod diffs;
mod env;
mod filters;
mod find;
mod git;
mod interpreters;
mod listings;
mod printing;
mod row;
mod subcommands;
mod table;
mod transfers;
mod walk;
mod wrapper;
mod wrappers;
mod xargs;

pub use copies::Transfer;
pub use listings::spell_out;
pub use printing::quoted;
pub use walk::join;
pub use xargs::split_at_blanks;

use crate::shell::{Call, Shell};
use crate::{Command, Options};

pub fn follow(shell: &mut Shell<'_>, call: Call<'_>) {
    let (name, args) = subcommands::name(call.words);
    // Whatever else it is given, the program only prints its help.
    if matches!(args, [first, ..] if first.text == "--help" || first.text == "--version") {
        return shell.print_unknown(call);
    }
    if let Some(text) = printing::printed(shell, call) {
        return shell.print(&text);
    }
    match &*name {
        "cp" | "mv" | "install" | "ln" | "scp" | "rsync" | "ditto" | "docker cp"
        | "docker compose cp" | "kubectl cp" => copies::follow(shell, call),
        "env" => env::follow(shell, call),
        "patch" => diffs::patch(shell, call),
        "tar" | "bsdtar" => archives::tar(shell, call),
        "unzip" => archives::unzip(shell, call),
        "curl" => transfers::curl(shell, call),
        "wget" => transfers::wget(shell, call),
        "find" => find::follow(shell, call),
        "fd" | "fdfind" => find::fd(shell, call),
        "xargs" => xargs::xargs(shell, call),
        "parallel" => xargs::parallel(shell, call),
        "psql" => {
            take_script_as_input(shell, call);
            shell.run_unseen(call);
        }
        "git" => git::follow(shell, call),
        "awk" | "mawk" | "nawk" => interpreters::awk(shell, call),
        _ if interpreters::follow(shell, call) => {}
        name => match (wrappers::wrapper(name), table::row(name)) {
            (Some(wrapper), _) => wrapper.follow(shell, call, args),
            (_, Some(row)) => row.follow(shell, call, args),
            _ => interpreters::own_script(shell, call),
        },
    }
}

/// `psql -f FILE` is `psql < FILE`, which matters where the line spells out that file.
fn take_script_as_input(shell: &mut Shell<'_>, call: Call<'_>) {
    let options = Options::parse(call.args(), "-f --file -c -d -h -p -U -v");
    let texts: Vec<_> = options.values("-f --file").filter_map(|it| shell.text_of(it)).collect();
    if !texts.is_empty() {
        shell.receive(call, &texts.join(";\n"));
    }
}

/// Whether what the command takes from standard input may come out of it: not so for `wc`.
pub fn shows_input(command: &Command) -> bool {
    table::row(command.program()).is_none_or(|row| row.opens_files(command.args()))
}

/// Whether it is worth finding out which files a command would be given.
fn needs_files(words: &[crate::Word]) -> bool {
    let (name, args) = subcommands::name(words);
    table::row(&name).is_none_or(|row| row.opens_files(args))
}
