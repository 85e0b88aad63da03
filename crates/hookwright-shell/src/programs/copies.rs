//! Programs that put their sources at a destination: `cp`, `mv`, `ln`, `rsync` and their kin.

use super::walk::{Exclusions, join, walk};
use crate::AccessKind::{self, Delete, Modify, MoveAway, Read, Replace};
use crate::shell::{Call, Shell, Touch};
use crate::{FileKind, Options, Word, limits};

const RSYNC_VALUED: &str = "-e --rsh -f --filter --exclude --include --exclude-from --files-from \
    --chmod --chown --port --bwlimit --timeout --link-dest --backup-dir --rsync-path";
const RSYNC_DELETES: &str = "--delete --del --delete-before --delete-during --delete-delay \
    --delete-after --delete-excluded";

/// One copy or move, as its options describe it.
pub struct Transfer {
    /// What happens to a source. A link leaves it alone.
    source: Option<AccessKind>,
    recursive: bool,
    /// What is at the destination already is lost.
    overwrites: bool,
    /// The destination is the new name, even if it is a folder.
    exact: bool,
    /// `host:path` is on another machine.
    has_hosts: bool,
    /// A source that ends in `/` stands for its contents.
    slash_means_contents: bool,
    /// What the source does not have is deleted from the destination.
    mirrors: bool,
    excluded: Exclusions,
}

pub fn follow(shell: &mut Shell<'_>, call: Call<'_>) {
    let (program, args) = super::subcommands::name(call.words);
    let valued = match &*program {
        "rsync" => RSYNC_VALUED,
        "scp" => "-P -i -o -F -J -l -c -S",
        "kubectl cp" => "-c --container -n --namespace",
        _ => "-t --target-directory -S --suffix -m --mode -o --owner -g --group",
    };
    let options = Options::parse(args, valued);
    if program == "install" && options.has("-d --directory") {
        return super::table::row("mkdir")
            .iter()
            .for_each(|row| row.follow(shell, call, call.args()));
    }
    if !(options.has("--help --dry-run --list-only") || (program == "rsync" && options.has("-n"))) {
        Transfer::new(&program, &options).follow(shell, call, &options);
    }
}

pub fn git_mv(shell: &mut Shell<'_>, call: Call<'_>, args: &[Word]) {
    let options = Options::parse(args, "");
    if !options.has("-n --dry-run") {
        let overwrites = options.has("-f --force");
        Transfer { overwrites, ..Transfer::new("mv", &options) }.follow(shell, call, &options);
    }
}

impl Transfer {
    /// What `cp -r` or `mv` does without other options.
    pub fn plain(source: AccessKind) -> Self {
        Self { source: Some(source), ..Self::new("mv", &Options::default()) }
    }

    fn new(program: &str, options: &Options<'_>) -> Self {
        let is_rsync = program == "rsync";
        let is_container = program.ends_with(" cp");
        let has_hosts = is_rsync || is_container || program == "scp";
        let asks = !has_hosts && options.has("-i --interactive");
        let keeps = !is_container && options.has("-n --no-clobber -b --backup --ignore-existing");
        Self {
            source: match program {
                "mv" => Some(MoveAway),
                "ln" => None,
                _ if options.has("--remove-source-files") => Some(MoveAway),
                _ => Some(Read),
            },
            recursive: is_container
                || matches!(program, "mv" | "ditto")
                || options.has("-r -R --recursive -a --archive"),
            overwrites: if program == "ln" { options.has("-f --force") } else { !asks && !keeps },
            exact: program == "ditto" || (!is_rsync && options.has("-T --no-target-directory")),
            has_hosts,
            slash_means_contents: is_rsync,
            mirrors: options.has(RSYNC_DELETES),
            excluded: Exclusions::of(options),
        }
    }

    fn follow(&self, shell: &mut Shell<'_>, call: Call<'_>, options: &Options<'_>) {
        let folder = options.named("-t --target-directory").find(|flag| flag.value.is_some());
        match (folder, options.operands.as_slice()) {
            (Some(flag), sources) => {
                let folder = flag.word.with_text(format!("{}/", flag.value.unwrap_or_default()));
                sources.iter().for_each(|source| self.transfer(shell, call, source, &folder));
            }
            (None, [sources @ .., last]) => {
                let slash = if sources.len() > 1 { "/" } else { "" };
                let destination = last.with_text([&last.text, slash].concat());
                sources.iter().for_each(|source| self.transfer(shell, call, source, &destination));
            }
            (None, []) => {}
        }
    }

    pub fn transfer(
        &self,
        shell: &mut Shell<'_>,
        call: Call<'_>,
        source: &Word,
        destination: &Word,
    ) {
        if self.source == Some(MoveAway) && destination.text == "/dev/null" {
            return shell.touch(call, Touch::new(Delete, source).recursive(true));
        }
        if !self.is_remote(destination) {
            let target = destination.with_text(self.target(shell, source, destination));
            // Moving something onto itself does nothing.
            if shell.path(&source.text).is_some_and(|path| Some(path) == shell.path(&target.text)) {
                return;
            }
            self.write(shell, call, source, &target);
        }
        if let Some(kind) = self.source.filter(|_| !self.is_remote(source)) {
            self.excluded.touch_the_rest(
                shell,
                call,
                Touch::new(kind, source).recursive(self.recursive),
            );
        }
    }

    fn is_remote(&self, word: &Word) -> bool {
        self.has_hosts && word.text.split('/').next().is_some_and(|first| first.contains(':'))
    }

    fn target(&self, shell: &mut Shell<'_>, source: &Word, destination: &Word) -> String {
        let is_contents = source.text.ends_with("/.")
            || source.text == "."
            || (self.slash_means_contents && source.text.ends_with('/'));
        let is_into = destination.text.ends_with(['/', '.']) || shell.is_folder(&destination.text);
        if is_contents || self.exact || !is_into {
            return destination.text.clone();
        }
        let name = source.text.trim_end_matches('/').rsplit(['/', ':']).next();
        join(&destination.text, name.unwrap_or_default())
    }

    fn write(&self, shell: &mut Shell<'_>, call: Call<'_>, source: &Word, target: &Word) {
        let is_tree =
            self.recursive && (shell.is_folder(&source.text) || shell.is_folder(&target.text));
        if is_tree {
            if shell.is_folder(&target.text) {
                self.merge(shell, call, source, target);
            }
            let is_new = !shell.is_folder(&target.text);
            shell.disk.disturbed |= !is_new;
            return shell.touch(call, Touch::new(Modify, target).recursive(is_new));
        }
        let text = shell.text_of(&source.text).filter(|_| self.source.is_some());
        let is_edit = text.as_deref().is_some_and(|text| is_made_from(shell, text, &target.text));
        let kind = if self.overwrites && !is_edit { Replace } else { Modify };
        if self.overwrites || !shell.path(&target.text).is_some_and(|it| shell.disk.exists(&it)) {
            shell.touch(call, Touch::new(kind, target).content(text.as_deref()));
        }
    }

    /// Notes what a folder that is there already loses.
    fn merge(&self, shell: &mut Shell<'_>, call: Call<'_>, source: &Word, target: &Word) {
        let is_known = !self.is_remote(source);
        let mut lost = Vec::new();
        let is_whole = walk(shell, &target.text, |shell, found| {
            let counterpart = shell.path(&join(&source.text, found.below(&target.text)));
            let kind = counterpart.filter(|_| is_known).and_then(|path| shell.disk.kind(&path));
            match kind {
                _ if self.excluded.cover(found, &target.text) => {}
                _ if found.depth == 0 => return true,
                Some(FileKind::Folder) => return true,
                None | Some(FileKind::Missing) if self.mirrors => {
                    lost.push((Delete, found.path.clone()))
                }
                None | Some(FileKind::Missing) => {}
                Some(_) => lost.extend(self.overwrites.then(|| (Replace, found.path.clone()))),
            }
            false
        });
        if !is_whole && self.mirrors {
            lost = vec![(Delete, target.text.clone())];
        }
        for (kind, path) in lost {
            shell.touch(call, Touch::new(kind, target).at(&path).recursive(kind == Delete));
        }
    }
}

/// Whether `text` came from reading `file`. Then writing it back is an edit: `jq … f >t && mv t f`.
fn is_made_from(shell: &mut Shell<'_>, text: &str, file: &str) -> bool {
    let Some(file) = shell.path(file) else { return false };
    let sources = shell.sources(text);
    let accesses =
        || sources.iter().filter_map(|at| shell.commands.get(*at)).flat_map(|it| &it.accesses);
    let (count, is_read) =
        (accesses().count(), accesses().any(|it| it.kind == Read && it.path == file));
    shell.spend(count * limits::STEP) && is_read
}
