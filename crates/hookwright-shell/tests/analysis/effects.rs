//! What command lines read, write and delete.

use std::path::Path;

use hookwright_shell::{Access, AccessKind};

use crate::support::{PROJECT, assert_no_failures, read, rows};

/// As `cases/effects.txt` writes it: `delete src/**`, with `?` if the path is not known.
fn show(access: &Access, mark: &str) -> String {
    let verb = match access.kind {
        AccessKind::Read => "read",
        AccessKind::Search => "search",
        AccessKind::Modify => "modify",
        AccessKind::Replace => "replace",
        AccessKind::MoveAway => "move",
        AccessKind::Delete => "delete",
    };
    let path = access.path.strip_prefix(PROJECT).unwrap_or(&access.path);
    let path = if path == "" { Path::new(".") } else { path };
    format!("{verb}{mark} {}{}", path.display(), if access.recursive { "/**" } else { "" })
}

#[test]
fn each_line_has_exactly_its_effects() {
    let check = |row: String| {
        let (line, expected) = row.rsplit_once(" =>").expect(&row);
        let analysis = read(line);
        let mut found = Vec::new();
        for command in &analysis.commands {
            found.extend(command.accesses.iter().map(|access| show(access, "")));
            found.extend(command.unresolved.iter().map(|access| show(access, "?")));
        }
        found.dedup();
        let found = found.join(", ");
        (found != expected.trim() || !analysis.gaps.is_empty())
            .then(|| format!("{row}\n  found: {found} {:?}", analysis.gaps))
    };
    assert_no_failures(&rows("effects.txt").into_iter().filter_map(check).collect::<Vec<_>>());
}

#[test]
fn text_that_the_line_spells_out_goes_with_the_write() {
    for line in [
        "echo new > f",
        "printf '%s\\n' new >> a.txt",
        "cat > f <<EOF\nnew\nEOF",
        "v=new; sudo tee f <<< $v",
        "echo new > /tmp/t; mv /tmp/t f",
        "python3 -c 'open(\"f\", \"w\").write(\"new\\n\")'",
        "python3 <<'EOF'\nwith open('f', 'a') as out:\n    out.write('new\\n')\nEOF",
        "node -e 'fs.writeFileSync(\"f\", \"new\\n\")'",
        "git apply <<'EOF'\n--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-old\n+new\nEOF",
    ] {
        let commands = read(line).commands;
        let last = commands.iter().flat_map(|it| &it.accesses).rfind(|it| !it.kind.deletes());
        let content = last.and_then(|access| access.content.as_deref());
        assert_eq!(content, Some("new\n"), "{line}");
    }
}
