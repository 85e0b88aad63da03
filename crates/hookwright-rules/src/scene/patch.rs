//! Reads the `apply_patch` format of Codex, Copilot CLI and OpenCode.

use std::path::Path;

use hookwright_shell::{Access, AccessKind, Command, resolve};

pub fn accesses(patch: &str, cwd: &Path) -> Vec<Access> {
    let mut accesses: Vec<Access> = Vec::new();
    for line in patch.lines() {
        if let Some(added) = line.strip_prefix('+') {
            if let Some(access) = accesses.last_mut() {
                access.content.get_or_insert_default().extend([added, "\n"]);
            }
            continue;
        }
        let heading = line.trim().strip_prefix("*** ").and_then(|heading| heading.split_once(':'));
        let (kind, path) = match heading {
            Some(("Add File", path)) => (AccessKind::Replace, path),
            Some(("Update File", path)) => (AccessKind::Modify, path),
            Some(("Delete File", path)) => (AccessKind::Delete, path),
            Some(("Move to", path)) => {
                accesses
                    .last_mut()
                    .into_iter()
                    .for_each(|source| source.kind = AccessKind::MoveAway);
                (AccessKind::Replace, path)
            }
            _ => continue,
        };
        let path = resolve(cwd, path.trim().as_ref());
        accesses.push(Access { kind, path, recursive: false, content: None, span: 0..0 });
    }
    accesses
}

/// Codex also takes a patch as the shell command `apply_patch <<EOF`.
pub fn add_to_command(command: &mut Command) {
    if !matches!(command.program(), "apply_patch" | "applypatch") {
        return;
    }
    let patch = command.args().first().map(|word| &word.text).or(command.stdin.as_ref());
    if let (Some(patch), Some(cwd)) = (patch, &command.cwd) {
        let span = command.words[0].span.clone();
        let found = accesses(patch, cwd);
        command
            .accesses
            .extend(found.into_iter().map(|access| Access { span: span.clone(), ..access }));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_file_of_a_patch_gets_its_own_added_lines() {
        let patch = "*** Begin Patch\r\n*** Add File: a b.txt\r\n+one\r\n+*** Delete File: x\r\n\
            *** Update File: ../old.rs\n*** Move to: new.rs\n@@\n kept\n-gone\n+two\n\
            *** Delete File: /c\n*** End Patch";
        let found = accesses(patch, Path::new("/p/src"));
        let found: Vec<_> = found
            .iter()
            .map(|it| (it.kind, it.path.to_str().unwrap(), it.content.as_deref()))
            .collect();
        let expected = [
            (AccessKind::Replace, "/p/src/a b.txt", Some("one\n*** Delete File: x\n")),
            (AccessKind::MoveAway, "/p/old.rs", None),
            (AccessKind::Replace, "/p/src/new.rs", Some("two\n")),
            (AccessKind::Delete, "/c", None),
        ];
        assert_eq!(found, expected);
    }
}
