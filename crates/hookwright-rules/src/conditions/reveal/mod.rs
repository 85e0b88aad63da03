//! Follows what a command reads or prints through the rest of its line, to tell showing or sending
//! it from loading, counting or backing it up.

mod filters;

use std::borrow::Cow;
use std::path::Path;

use hookwright_shell::{Access, AccessKind, Command, FileKind};

use crate::scene::{Scene, sources_a_file};
use crate::{Fact, Unknown, secrets};

/// Commands that one value is followed through. Past that, it counts as revealed.
const MAX_STEPS: usize = 32;

const SENDING: [&str; 13] =
    ["curl", "wget", "http", "https", "xh", "gh", "nc", "ncat", "ssh", "scp", "aws", "mail", "tee"];

/// Programs that print the arguments or the pipes that they are given.
const ECHOING: [&str; 7] = ["echo", "printf", "cat", "diff", "comm", "paste", "jq"];

/// Programs that put their arguments into the environment.
const LOADING: [&str; 7] = ["export", "env", "eval", "source", ".", "declare", "local"];

/// Whether the command at `index` would show or send the values that it reads, or else its output.
pub fn reveals(scene: &Scene<'_>, index: usize, read: Option<&Access>) -> Fact<bool> {
    let Some(folder) = read.filter(|it| it.kind == AccessKind::Search) else {
        return follow(scene, index, read.map(|it| &*it.path));
    };
    // Of a folder that is searched, only the files at its top are looked at.
    let takes_all = is_in_store(scene, &folder.path);
    let entries = scene.world.list(&folder.path).ok_or(Unknown)?;
    for entry in entries.iter().filter(|it| it.kind == FileKind::File) {
        let is_private = takes_all || entry.name == ".env" || entry.name == ".env.local";
        if is_private && follow(scene, index, Some(&folder.path.join(&entry.name)))? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// It is one of the home's hidden files or folders, where programs keep their keys.
fn is_in_store(scene: &Scene<'_>, path: &Path) -> bool {
    let inside = scene.world.variable("HOME").and_then(|home| path.strip_prefix(home).ok());
    inside.is_some_and(|it| it.to_string_lossy().starts_with('.'))
        && !path.starts_with(scene.world.root())
}

fn follow(scene: &Scene<'_>, index: usize, file: Option<&Path>) -> Fact<bool> {
    if file.is_some_and(|file| is_own_and_harmless(scene, file)) {
        return Ok(false);
    }
    let Some(line) = scene.command_line() else { return Ok(true) };
    Trail { scene, line, file, is_one_value: file.is_none(), steps_left: MAX_STEPS }.escapes(index)
}

/// The session made it, and nobody has put a real credential into it since.
fn is_own_and_harmless(scene: &Scene<'_>, file: &Path) -> bool {
    scene.world.session_made(file)
        && matches!(scene.world.read(file), Ok(Ok(text)) if secrets::find(&text).is_empty())
}

fn name(path: &Path) -> Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

struct Trail<'a> {
    scene: &'a Scene<'a>,
    line: &'a str,
    file: Option<&'a Path>,
    /// One value has been picked out, as it is for handing to the program that needs it.
    is_one_value: bool,
    steps_left: usize,
}

impl<'a> Trail<'a> {
    fn escapes(&mut self, index: usize) -> Fact<bool> {
        let step = &self.scene.steps()[index];
        if self.steps_left == 0 {
            return Ok(true);
        }
        self.steps_left -= 1;
        let is_loaded = self.file.is_some() && sources_a_file(step);
        if is_loaded || filters::hides_values(step) || self.finds_no_credential(step)? {
            return Ok(false);
        }
        self.is_one_value |= filters::picks(step);
        let is_sent = SENDING.contains(&step.program());
        if step.piped && (!is_sent || self.file.is_none()) {
            return self.escapes_through_receiver(index);
        }
        let copies: Vec<_> = step.accesses.iter().filter(|it| self.is_copy(it)).collect();
        if is_sent || copies.is_empty() {
            let is_kept_elsewhere = step.unresolved.iter().any(|it| self.is_copy(it));
            return Ok(is_sent || !is_kept_elsewhere && !self.discards_output(step));
        }
        for copy in copies {
            if self.escapes_from_copy(index, &copy.path)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn finds_no_credential(&self, step: &Command) -> Fact<bool> {
        let (Some(file), Some(search)) = (self.file, filters::Search::of(step)) else {
            return Ok(false);
        };
        let is_aimed = self.line.contains(&*name(file));
        Ok(self.scene.world.read(file)?.is_ok_and(|text| !search.finds_credential(&text, is_aimed)))
    }

    fn later(&self, index: usize) -> impl Iterator<Item = (usize, &'a Command)> + use<'a> {
        self.scene.steps().iter().enumerate().skip(index + 1)
    }

    fn escapes_through_receiver(&mut self, index: usize) -> Fact<bool> {
        let span = &self.scene.steps()[index].span;
        let after = self.line.get(span.end..).unwrap_or_default().trim_start();
        let is_pipe = after.starts_with('|') && !after.starts_with("||");
        let receiver = self.later(index).find(|(_, other)| match is_pipe {
            true => other.span.start >= span.end,
            false => other.span.start < span.start && span.end <= other.span.end,
        });
        match receiver {
            None => Ok(true),
            Some((at, other)) if is_pipe || ECHOING.contains(&other.program()) => self.escapes(at),
            Some((at, other)) if other.words.is_empty() => self.escapes_from_variable(at),
            Some((_, other)) => Ok(!self.is_one_value && !LOADING.contains(&other.program())),
        }
    }

    /// The bare assignment at `index` is harmless unless the line goes on to print the variable.
    fn escapes_from_variable(&mut self, index: usize) -> Fact<bool> {
        let text = |step: &Command| self.line.get(step.span.clone()).unwrap_or_default();
        let assignment = text(&self.scene.steps()[index]);
        let variable = assignment.split('=').next().unwrap_or_default();
        let uses = [format!("${variable}"), format!("${{{variable}}}")];
        let printing = self.later(index).find(|(_, step)| {
            ECHOING.contains(&step.program()) && uses.iter().any(|it| text(step).contains(it))
        });
        printing.map_or(Ok(false), |(at, _)| self.escapes(at))
    }

    fn is_copy(&self, access: &Access) -> bool {
        let before = self.line.get(..access.span.start).unwrap_or_default();
        access.kind.writes() && !before.trim_end_matches([' ', '>']).ends_with(" 2")
    }

    fn discards_output(&self, step: &Command) -> bool {
        let text = self.line.get(step.span.clone()).unwrap_or_default().replace("> /", ">/");
        text.replace(" 2>/dev/null", "").contains(">/dev/null")
    }

    /// A copy is harmless while it stays private and the line does nothing else with it.
    fn escapes_from_copy(&mut self, index: usize, copy: &Path) -> Fact<bool> {
        let reads_copy = |it: &Access| it.kind.reads() && it.path == copy;
        for (at, _) in self.later(index).filter(|(_, it)| it.accesses.iter().any(reads_copy)) {
            if self.escapes(at)? {
                return Ok(true);
            }
        }
        if self.file.is_some_and(|file| is_in_store(self.scene, file)) {
            return Ok(!is_in_store(self.scene, copy));
        }
        let is_moved_on = |it: &Access| it.kind.deletes() && it.path == copy;
        let stays = !self.later(index).any(|(_, it)| it.accesses.iter().any(is_moved_on));
        Ok(stays && !self.is_named_as_backup(copy) && self.scene.world.git_would_track(copy)?)
    }

    /// `.env.bak`, which is guarded as `.env` is, and not `.env.example`.
    fn is_named_as_backup(&self, copy: &Path) -> bool {
        let (copy, original) = (name(copy), self.file.map(name));
        let is_template = ["example", "sample", "template"].iter().any(|it| copy.contains(it));
        !is_template
            && (copy.starts_with(".env") || original.is_some_and(|it| copy.starts_with(&*it)))
    }
}
