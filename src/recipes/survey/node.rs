//! A folder with a `package.json`.

use serde_json::Value;

use super::{Folder, Stack, Tool};

const SOURCES: &str = "ts,tsx,js,jsx,mjs,cjs,vue,svelte";

/// Lock files, the manager that writes them, and how it starts an installed program without
/// downloading one.
const MANAGERS: [(&str, &str, &str); 3] = [
    ("pnpm-lock.yaml", "pnpm", "pnpm exec"),
    ("yarn.lock", "yarn", "yarn run"),
    ("bun.lock bun.lockb", "bun", "bun run"),
];

pub(super) fn detect(folder: &Folder) -> Option<Stack> {
    let text = folder.has("package.json").then(|| folder.read("package.json"))?;
    let package: Value = serde_json::from_str(&text).unwrap_or_default();
    let declared = package["packageManager"].as_str().unwrap_or_default();
    let (_, manager, exec) = (MANAGERS.into_iter())
        .find(|(locks, name, _)| folder.has(locks) || declared.starts_with(name))
        .unwrap_or(("", "npm", "npx --no-install"));
    // `npm init` writes a test script that only fails.
    let script = package["scripts"]["test"].as_str().filter(|it| !it.contains("no test specified"));
    Some(Stack {
        name: "Node",
        folder: String::new(),
        formatter: formatter(folder, &package, exec),
        // Without `CI`, some test runners watch for changes and never end.
        tests: script
            .map(|_| Tool { command: format!("CI=true {manager} run test"), extensions: SOURCES }),
        checks: &["npm|pnpm|yarn|bun test|lint", "npm|pnpm|yarn|bun run test|lint", "tsc|eslint"],
    })
}

fn formatter(folder: &Folder, package: &Value, exec: &str) -> Option<Tool> {
    let depends_on = |name| {
        ["dependencies", "devDependencies"].iter().any(|list| !package[list][name].is_null())
    };
    if folder.has("biome.json biome.jsonc") || depends_on("@biomejs/biome") {
        let command = format!("{exec} biome format --write --no-errors-on-unmatched {{files}}");
        return Some(Tool { command, extensions: "ts,tsx,js,jsx,mjs,cjs,json,css" });
    }
    let uses_prettier = depends_on("prettier")
        || !package["prettier"].is_null()
        || folder.has(".prettierrc* prettier.config.*");
    uses_prettier.then(|| Tool {
        command: format!("{exec} prettier --write --ignore-unknown {{files}}"),
        extensions: "ts,tsx,js,jsx,mjs,cjs,vue,svelte,json,css,scss",
    })
}
