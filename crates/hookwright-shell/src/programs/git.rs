//! git: the subcommands that name files, aliases given with `-c`, and the output of listings.
//!
//! What `reset`, `checkout`, `clean` and their kin discard depends on the repository, and is left
//! to the caller.

use std::path::Path;

use super::{copies, diffs, filters, table, wrappers};
use crate::pattern::Pattern;
use crate::shell::{Call, Change, Shell, Touch};
use crate::{AccessKind, GitCall, Options, Word, holes};

pub fn follow(shell: &mut Shell<'_>, call: Call<'_>) {
    let Some(git) = GitCall::split(call.args(), shell.scope.cwd.as_deref()) else {
        return shell.print_unknown(call);
    };
    if let Some(alias) = git.config(&format!("alias.{}", git.subcommand.text)) {
        return follow_alias(shell, call, &git, alias);
    }
    let cwd = git.cwd.clone();
    shell.with(|shell| &mut shell.scope.cwd, cwd, |shell| follow_subcommand(shell, call, &git));
}

fn follow_subcommand(shell: &mut Shell<'_>, call: Call<'_>, git: &GitCall<'_>) {
    let (subcommand, args) = (git.subcommand.text.as_str(), git.args);
    match (subcommand, args.split_first()) {
        ("mv", _) => return copies::git_mv(shell, call, args),
        ("show" | "cat-file", _) => show(shell, call, args),
        ("apply", _) => diffs::git_apply(shell, call, args),
        ("rebase", _) => {
            wrappers::wrapper("git rebase").iter().for_each(|row| row.follow(shell, call, args));
            shell.disk.disturbed = true;
        }
        ("checkout" | "restore", _) => {
            restore(shell, call, subcommand, args);
            shell.disk.disturbed = true;
        }
        ("add", _) => add(shell, call, args),
        ("clone" | "init", _) => create(shell, subcommand, args),
        ("submodule" | "bisect", Some((verb, command)))
            if ["foreach", "run"].contains(&&*verb.text) =>
        {
            shell.forked(|shell| {
                shell.scope.cwd.take_if(|_| subcommand == "submodule");
                shell.spawn(call, &Word::joined(Options::leading(command, "").1), &[]);
            });
        }
        (
            "status" | "log" | "branch" | "rev-parse" | "ls-files" | "remote" | "fetch" | "tag",
            _,
        ) => {}
        _ => match table::row(&format!("git {subcommand}")) {
            Some(row) => return row.follow(shell, call, args),
            None => shell.disk.disturbed = true,
        },
    }
    shell.print_unknown(call);
}

fn follow_alias(shell: &mut Shell<'_>, call: Call<'_>, git: &GitCall<'_>, alias: &str) {
    if let Some(code) = alias.strip_prefix('!') {
        let code = git.subcommand.with_text(format!("{code} \"$@\""));
        return shell.spawn(call, &code, &[&call.words[..1], git.args].concat());
    }
    let before = &call.words[..call.words.len() - git.args.len() - 1];
    let meaning: Vec<_> = alias.split_whitespace().map(|it| git.subcommand.with_text(it)).collect();
    // git ignores an alias that has the name of one of its own commands.
    if meaning.first().is_some_and(|first| first.text != git.subcommand.text) {
        shell.run_program(&[before, &meaning, git.args].concat());
    }
}

/// `git show REVISION:path`
fn show(shell: &mut Shell<'_>, call: Call<'_>, args: &[Word]) {
    for word in Options::parse(args, "--format --pretty").operands {
        let path = word.text.rsplit_once(':').unwrap_or_default().1;
        shell.touch(call, Touch::new(AccessKind::Read, word).at(path));
    }
}

/// Taking files from another revision edits them. Going back to `HEAD` only undoes edits.
fn restore(shell: &mut Shell<'_>, call: Call<'_>, subcommand: &str, args: &[Word]) {
    let options = Options::parse(args, "-s --source -b -B --orphan");
    let (revision, paths) = match (subcommand, &options.operands[..]) {
        ("restore", _) if options.has("-S --staged") && !options.has("-W --worktree") => return,
        ("restore", paths) => (options.value("-s --source"), paths),
        (_, [first, paths @ ..]) if options.separator == Some(1) => (Some(&*first.text), paths),
        _ => return,
    };
    if revision.is_some_and(|revision| revision != "HEAD") {
        paths.iter().for_each(|path| shell.touch(call, Touch::new(AccessKind::Modify, path)));
    }
}

/// Staging shows nothing. But forcing an ignored file in copies it into the history.
fn add(shell: &mut Shell<'_>, call: Call<'_>, args: &[Word]) {
    let options = Options::parse(args, "");
    if options.has("-f --force") && !options.has("-n --dry-run") {
        for word in options.operands {
            shell.touch(call, Touch::new(AccessKind::Read, word).recursive(true));
        }
    }
}

fn create(shell: &mut Shell<'_>, subcommand: &str, args: &[Word]) {
    let valued = "-b --branch --initial-branch --depth -o --origin -c --config --filter -j";
    let folder = match (subcommand, Options::parse(args, valued).operands.as_slice()) {
        ("init", []) => ".git".to_owned(),
        ("init", [folder, ..]) => format!("{}/.git", folder.text),
        (_, [_, folder, ..]) => folder.text.clone(),
        (_, [source]) => {
            let name = source.text.trim_end_matches('/').rsplit(['/', ':']).next();
            name.unwrap_or_default().trim_end_matches(".git").to_owned()
        }
        _ => return,
    };
    shell.disk.disturbed |= shell.is_folder(&folder);
    shell.make_folder(&folder, Change::FilledFolder);
}

/// For the subcommands that may be run to learn their output, the options that keep them read-only.
fn safe_options(subcommand: &str) -> Option<&'static str> {
    Some(match subcommand {
        "ls-files" => {
            "-z -o --others -m --modified -d --deleted -c --cached -i --ignored \
             --exclude-standard --directory --full-name"
        }
        "status" => "-z -s --short --porcelain",
        "diff" => "-z --name-only --cached --staged --diff-filter --relative",
        "branch" => "--show-current --merged --no-merged --list -r -a",
        "rev-parse" => "--abbrev-ref",
        "grep" => "-l -z -i -w -E -F --name-only --files-with-matches",
        _ => return None,
    })
}

pub fn output(shell: &mut Shell<'_>, call: Call<'_>) -> Option<String> {
    let git = GitCall::split(call.args(), shell.scope.cwd.as_deref())?;
    let (subcommand, cwd) = (git.subcommand.text.as_str(), git.cwd.as_deref()?);
    let options = Options::parse(git.args, "");
    if subcommand == "rev-parse" && options.has("--show-toplevel") {
        let top = cwd.ancestors().find(|top| shell.disk.exists(&top.join(".git")))?;
        return Some(filters::lines([top.to_str()?]));
    }
    let lists = match subcommand {
        "ls-files" => true,
        // With a name and no option, it would make a branch.
        "branch" => options.operands.is_empty() || options.has("--merged --no-merged --list"),
        _ => options.has("--name-only -l --files-with-matches -s --short --porcelain --abbrev-ref"),
    };
    let safe = safe_options(subcommand).filter(|_| lists)?;
    if !options.flags.iter().all(|flag| flag.is(safe)) {
        return None;
    }
    let args = [git.subcommand].into_iter().chain(git.args).map(|word| word.text.as_str());
    ask(shell, cwd, &args.collect::<Vec<_>>())
}

fn ask(shell: &mut Shell<'_>, cwd: &Path, args: &[&str]) -> Option<String> {
    shell.queries_left = shell.queries_left.checked_sub(1)?;
    shell.machine.git_output(cwd, args).map(|output| holes::scrub(&output).into_owned())
}

/// The output of `grep -rl` or `rg -l`, found by `git grep`, which also works outside a repository.
pub fn files_with_matches(shell: &mut Shell<'_>, program: &str, args: &[Word]) -> Option<String> {
    let options = table::row(program)?.parse(args);
    let known = "-l --files-with-matches -r -R --recursive -i -w -E -F -Z --null -0 --include -g";
    if !options.has("-l --files-with-matches") || !options.flags.iter().all(|flag| flag.is(known)) {
        return None;
    }
    let (pattern, paths) = options.operands.split_first()?;
    let mut query = vec!["grep", "--no-index", "-l", "-z"];
    if program == "rg" {
        query.extend(["--exclude-standard", "-E"]);
    }
    query.extend(["-i", "-w", "-E", "-F"].into_iter().filter(|option| options.has(option)));
    query.extend(["-e", &pattern.text, "--"]);
    query.extend(paths.iter().map(|path| path.text.as_str()));
    let found = ask(shell, &shell.scope.cwd.clone()?, &query)?;
    let names: Vec<_> = options.values("--include -g").map(Pattern::new).collect();
    let is_listed = |path: &&str| {
        let is_hidden = program == "rg" && (path.starts_with('.') || path.contains("/."));
        let name = path.rsplit('/').next().unwrap_or_default();
        !is_hidden && (names.is_empty() || names.iter().any(|pattern| pattern.matches(name)))
    };
    let listing = filters::lines(found.split_terminator('\0').filter(is_listed));
    Some(if options.has("-Z --null -0") { listing.replace('\n', "\0") } else { listing })
}
