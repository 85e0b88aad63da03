//! `tar` and `unzip`. What an archive holds is not known, so neither is what unpacking replaces.

use super::walk::{Exclusions, join};
use crate::AccessKind::{Modify, MoveAway, Read, Replace};
use crate::shell::{Call, Shell, Touch};
use crate::{Options, Word};

const TAR_VALUED: &str = "-f --file -C --directory -T --files-from -X --exclude-from --exclude -I \
    --strip-components --transform --owner --group";

pub fn tar(shell: &mut Shell<'_>, call: Call<'_>) {
    let mut args = call.args().to_vec();
    // The first word is options even without a dash: `tar czf`.
    if let Some(first) = args.first_mut().filter(|first| !first.text.starts_with('-')) {
        let (file, others): (String, String) = first.text.chars().partition(|c| *c == 'f');
        first.text = format!("-{others}{file}");
    }
    let options = Options::parse(&args, TAR_VALUED);
    let packs = options.has("-c --create -r --append -u --update");
    if let Some(flag) = options.named("-f --file").last().filter(|flag| flag.value != Some("-")) {
        let kind = match (options.has("-c --create"), packs) {
            (true, _) => Replace,
            (_, true) => Modify,
            _ => Read,
        };
        shell.touch(call, Touch::new(kind, flag.word).at(flag.value.unwrap_or_default()));
    }
    if packs {
        options.operands.iter().for_each(|member| pack(shell, call, &options, member));
    } else if options.has("-x --extract --get") {
        unpack(shell, call, &options, "-C --directory");
    }
    shell.print_unknown(call);
}

fn pack(shell: &mut Shell<'_>, call: Call<'_>, options: &Options<'_>, member: &Word) {
    let root = match options.value("-C --directory") {
        Some(folder) if !member.text.starts_with('/') => join(folder, &member.text),
        _ => member.text.clone(),
    };
    let kind = if options.has("--remove-files") { MoveAway } else { Read };
    Exclusions::of(options).touch_the_rest(
        shell,
        call,
        Touch::new(kind, member).at(&root).recursive(true),
    );
}

pub fn unzip(shell: &mut Shell<'_>, call: Call<'_>) {
    let options = Options::parse(call.args(), "-d -P -x");
    if let Some(archive) = options.operands.first() {
        shell.touch(call, Touch::new(Read, archive));
    }
    if !options.has("-l -t -p -c -v -Z") {
        unpack(shell, call, &options, "-d");
    }
    shell.print_unknown(call);
}

fn unpack(shell: &mut Shell<'_>, call: Call<'_>, options: &Options<'_>, into: &str) {
    shell.disk.disturbed = true;
    if let Some(flag) = options.named(into).last() {
        let folder = flag.value.unwrap_or_default();
        let is_new = shell.is_missing(folder);
        shell.touch(call, Touch::new(Modify, flag.word).at(folder).recursive(is_new));
    }
}
