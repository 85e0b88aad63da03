//! Hooks in files that no agent loads.

use std::path::{Path, PathBuf};

use crate::agents::{Agent, Scope, Shape};
use crate::discovery::{Discovery, Fault, Source, SourceKind, children};
use crate::doctor::{Code, Finding};
use crate::places::Places;

/// Where people put hooks, from the home or the project root.
const GUESSES: [(Agent, &str); 5] = [
    (
        Agent::Claude,
        ".claude/hooks.json .claude/hooks/hooks.json .claude/hooks/settings.json \
         .claude/hooks/config.json .claude/config.json .claude/setting.json .claude/settings.jsonc \
         .claude/settings-local.json .claude/local.settings.json .claude/settings.local.json \
         .claude/claude.json .claude/hook.json .claude/hooks.local.json .claude/settings.json5 \
         .claude.json .claude-code/settings.json .config/claude/settings.json \
         .config/claude-code/settings.json claude/settings.json settings.json claude.json",
    ),
    (Agent::Codex, ".codex/settings.json .codex/hooks/hooks.json .codex/config.json"),
    (Agent::Gemini, ".gemini/hooks.json .gemini/hooks/hooks.json .gemini/settings.local.json"),
    (Agent::Copilot, ".github/hooks.json .copilot/hooks.json .github/copilot/hooks.json"),
    (Agent::Cursor, ".cursor/settings.json .cursor/hooks/hooks.json"),
];
const IN_PLUGIN: &str = "hooks.json .claude-plugin/hooks.json .claude-plugin/hooks/hooks.json";

pub fn check(places: &Places, found: &Discovery) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (scope, base) in [(Scope::User, &places.home), (Scope::Project, &places.root)] {
        for (agent, names) in GUESSES {
            let right = places
                .show(&agent.install_file(scope, places).path.with_file_name(right_name(agent)));
            let paths = names.split_whitespace().map(|name| base.join(name));
            // A repository of dotfiles keeps the originals of linked settings in such folders.
            let paths = paths.filter(|it| {
                scope == Scope::User
                    || it.starts_with(base.join(format!(".{agent}")))
                    || !is_dotfile_copy(it, base)
            });
            let fix = format!("Move them to {right}.");
            findings.extend(paths.filter_map(|path| stray(agent, path, &fix, found)));
        }
        for folder in children(&base.join(".claude/skills")) {
            let flat = [folder.clone(), folder.join("skill.md")]
                .into_iter()
                .filter(|it| is_markdown(it) && !folder.join("SKILL.md").exists());
            findings.extend(flat.filter_map(|path| {
                stray(Agent::Claude, path, "Move it to skills/NAME/SKILL.md.", found)
            }));
            let has_manifest = folder.join(".claude-plugin/plugin.json").is_file();
            let (names, fix) = match has_manifest {
                true => (IN_PLUGIN, "Move the file to hooks/hooks.json in the plugin's folder."),
                false => (
                    "hooks/hooks.json hooks.json",
                    "Add .claude-plugin/plugin.json with a \"name\" to make this folder a plugin.",
                ),
            };
            let paths = names.split(' ').map(|name| folder.join(name));
            findings.extend(paths.filter_map(|path| stray(Agent::Claude, path, fix, found)));
        }
    }
    findings
}

fn right_name(agent: Agent) -> &'static str {
    if matches!(agent, Agent::Claude | Agent::Gemini) { "settings.json" } else { "hooks.json" }
}

fn is_dotfile_copy(path: &Path, root: &Path) -> bool {
    ["claude", ".config"].iter().any(|folder| path.starts_with(root.join(folder)))
}

fn stray(agent: Agent, path: PathBuf, fix: &str, found: &Discovery) -> Option<Finding> {
    let kind = if is_markdown(&path) { SourceKind::Skill } else { SourceKind::Settings };
    let (scope, shape) = (Scope::Project, Shape::Groups);
    let is_loaded = found.documents.iter().any(|document| document.source.path == path);
    // `~/.claude.json` grows to megabytes, and rarely holds hooks.
    let holds_hooks = std::fs::read_to_string(&path)
        .is_ok_and(|text| text.contains("hooks:") || text.contains("\"command\""));
    if is_loaded || !holds_hooks {
        return None;
    }
    let mut inside = Discovery::default();
    inside.read(&Source { agent, path: path.clone(), scope, kind, shape, plugin_root: None });
    let is_copy = |command| found.registrations.iter().any(|it| it.handler.command() == command);
    let unloaded = inside.active().find(|entry| !is_copy(entry.handler.command()));
    let line = unloaded.map(|entry| entry.event_line).or_else(|| {
        let outside = |fault: &_| matches!(fault, &Fault::EventOutsideHooks(_));
        inside.problems.iter().find(|it| outside(&it.fault)).map(|it| it.line)
    })?;
    let message =
        format!("{} does not load hooks from this file, so they never run.", agent.title());
    Some(Finding::new(Code::FileNeverRead, &path, line).says(message).fix(fix))
}

fn is_markdown(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "md")
}
