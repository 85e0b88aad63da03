//! The files that may hold hooks.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use hookwright_runtime::{Folders, plugins};
use walkdir::WalkDir;

use super::{Source, SourceKind};
use crate::agents::{Agent, Scope, SettingsFile, Shape};
use crate::places::Places;

const MANIFEST: &str = ".claude-plugin/plugin.json";

/// Each file once, even when the project is the home or one file is a link to another.
pub fn all(places: &Places) -> Vec<Source> {
    let mut sources = Vec::new();
    for agent in Agent::ALL {
        let settings = agent.settings_files(places).into_iter();
        sources.extend(settings.map(|SettingsFile { path, scope, shape }| Source {
            shape,
            ..source(agent, SourceKind::Settings, scope, path)
        }));
        match agent {
            Agent::Claude => sources.extend(claude_extras(places)),
            Agent::Gemini => sources.extend(gemini_extensions(places)),
            Agent::OpenCode => sources.extend(opencode_plugins(places)),
            Agent::Codex | Agent::Copilot | Agent::Cursor => {}
        }
    }
    let mut seen = HashSet::new();
    sources.retain(|source| {
        let real = source.path.canonicalize().unwrap_or_else(|_| source.path.clone());
        seen.insert((source.agent, real))
    });
    sources
}

fn source(agent: Agent, kind: SourceKind, scope: Scope, path: PathBuf) -> Source {
    Source { agent, path, scope, kind, shape: Shape::Groups, plugin_root: None }
}

fn claude_extras(places: &Places) -> Vec<Source> {
    let mut sources = Vec::new();
    for (scope, base) in [(Scope::User, &places.home), (Scope::Project, &places.root)] {
        let path = base.join(".waibee/settings.json");
        sources.push(source(Agent::Claude, SourceKind::Waibee, scope, path));
    }
    let (user, project) = (Agent::Claude.folder(places), places.root.join(".claude"));
    sources.extend(frontmatter_files(Scope::User, &user));
    sources.extend(frontmatter_files(Scope::Project, &project));
    let folders = Folders { claude: user, ..Folders::new(&places.root, &places.home) };
    for plugin in plugins::discover(&folders) {
        let scope = if plugin.in_project { Scope::Project } else { Scope::User };
        let files = plugin.hook_files().into_iter();
        let files = files.map(|path| source(Agent::Claude, SourceKind::Plugin, scope, path));
        let files = files.chain(frontmatter_files(scope, &plugin.root));
        sources.extend(files.map(|file| Source { plugin_root: Some(plugin.root.clone()), ..file }));
    }
    sources
}

fn frontmatter_files(scope: Scope, folder: &Path) -> Vec<Source> {
    let skills = children(&folder.join("skills")).into_iter();
    let skills = skills.filter(|skill| !skill.join(MANIFEST).is_file());
    let skills = skills.map(|skill| skill.join("SKILL.md")).chain(markdown(folder, "commands"));
    let skills = skills.map(|path| (SourceKind::Skill, path));
    let subagents = markdown(folder, "agents").map(|path| (SourceKind::Subagent, path));
    skills.chain(subagents).map(|(kind, path)| source(Agent::Claude, kind, scope, path)).collect()
}

fn markdown(folder: &Path, name: &str) -> impl Iterator<Item = PathBuf> {
    let walk = WalkDir::new(folder.join(name)).max_depth(3).follow_links(true).sort_by_file_name();
    let paths = walk.into_iter().flatten().map(walkdir::DirEntry::into_path);
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "md"))
}

fn gemini_extensions(places: &Places) -> impl Iterator<Item = Source> {
    children(&Agent::Gemini.folder(places).join("extensions")).into_iter().map(|root| {
        let path = root.join("hooks/hooks.json");
        Source {
            plugin_root: Some(root),
            ..source(Agent::Gemini, SourceKind::Plugin, Scope::User, path)
        }
    })
}

fn opencode_plugins(places: &Places) -> Vec<Source> {
    let user = (Scope::User, Agent::OpenCode.folder(places));
    let mut sources = Vec::new();
    for (scope, folder) in [user, (Scope::Project, places.root.join(".opencode"))] {
        let files = ["plugin", "plugins"].into_iter().flat_map(|name| children(&folder.join(name)));
        let files =
            files.filter(|path| path.extension().is_some_and(|it| it == "js" || it == "ts"));
        sources.extend(files.map(|path| Source {
            shape: Shape::Plugin,
            ..source(Agent::OpenCode, SourceKind::Plugin, scope, path)
        }));
    }
    sources
}

/// What is in `folder`, sorted. A missing folder is an empty one.
pub fn children(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}
