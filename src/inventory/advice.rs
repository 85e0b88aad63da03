//! Loose ends that are worth knowing and fail no check.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use super::listing::Listing;
use super::{Note, naming};
use crate::discovery::Discovery;
use crate::files;
use crate::places::Places;
use crate::rulebook::Rulebook;

const FOLDERS: [&str; 6] = [".claude", ".codex", ".cursor", ".gemini", ".github", ".waibee"];

/// Scripts in an agent's folder of hooks that no registration, rule or other script names.
pub fn unregistered(
    places: &Places,
    listing: &Listing,
    found: &Discovery,
    book: &Rulebook,
) -> Vec<Note> {
    let folders = FOLDERS.map(|folder| places.root.join(folder).join("hooks"));
    let is_among_hooks = |path: &&Path| folders.iter().any(|it| path.parent() == Some(it));
    let scripts = listing.files().filter(is_among_hooks).filter(|path| is_script(path));
    let read = |path| Some((path, files::decoded(&fs::read(path).ok()?)));
    let scripts: Vec<(&Path, String)> = scripts.filter_map(read).collect();

    let rules = book.entries.iter().flat_map(|it| [it.rule.run.clone(), it.rule.script.clone()]);
    let commands = found.active().map(|registration| registration.handler.summary());
    let commands = commands.chain(rules.flatten()).collect::<Vec<_>>().join("\n");
    let is_used = |path: &Path| {
        let [name, stem] = [path.file_name(), path.file_stem()].map(|it| it.unwrap_or_default());
        let loads = |(other, text): &(&Path, String)| {
            *other != path && naming::mentions(text, &stem.to_string_lossy())
        };
        naming::mentions(&commands, &name.to_string_lossy()) || scripts.iter().any(loads)
    };
    let unused = scripts.iter().filter(|(path, _)| !is_used(path));
    unused
        .map(|(path, _)| Note::new(places.show(path), 1, "nothing registers this script"))
        .collect()
}

/// Each `[hooks.ID]` that describes nothing.
pub fn idle_descriptions(places: &Places, found: &Discovery, book: &Rulebook) -> Vec<Note> {
    let is_registered = |text| found.active().any(|it| naming::picks_out(text, it, places));
    let idle = book.hooks.iter().filter(|it| !is_registered(&it.hook.registered));
    idle.map(|it| {
        let message = format!("nothing registers the hook that `{}` describes", it.hook.id);
        Note::new(places.show(&it.file), it.hook.line, message)
    })
    .collect()
}

fn is_script(path: &Path) -> bool {
    let is_runnable = |file: fs::Metadata| file.permissions().mode() & 0o111 != 0;
    path.is_file()
        && (naming::has_script_extension(path)
            || path.extension().is_none() && path.metadata().is_ok_and(is_runnable))
}
