//! Finding the plugins that Claude Code would load, and the files that hold their hooks.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use crate::settings::{self, Scope};
use crate::{Dialect, Folders};

const MANIFEST: &str = ".claude-plugin/plugin.json";

/// A plugin that is switched on.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Plugin {
    /// `NAME@MARKETPLACE`, or `NAME@skills-dir` for one that lies in a `skills` folder.
    pub id: String,
    /// Its folder, `CLAUDE_PLUGIN_ROOT`.
    pub root: PathBuf,
    /// The folder for its state, `CLAUDE_PLUGIN_DATA`.
    pub data: PathBuf,
    /// It came with the project, so it runs only once that is trusted.
    pub in_project: bool,
}

impl Plugin {
    /// The files that hold its hooks, each under a top-level `hooks` key: `hooks/hooks.json`, those
    /// that its manifest names, and the manifest itself if they are written there.
    pub fn hook_files(&self) -> Vec<PathBuf> {
        let mut files = vec![self.root.join("hooks/hooks.json")];
        let named = match read(&self.root.join(MANIFEST)).get("hooks").cloned() {
            Some(Value::Array(items)) => items,
            Some(Value::Object(_)) => vec![MANIFEST.into()],
            other => other.into_iter().collect(),
        };
        for file in named.iter().filter_map(Value::as_str).map(|name| inside(&self.root, name)) {
            if !files.contains(&file) {
                files.push(file);
            }
        }
        files.retain(|file| file.exists());
        files
    }
}

/// The plugins that are switched on for a project, going by all of Claude Code's settings.
pub fn discover(folders: &Folders) -> Vec<Plugin> {
    let mut switches = Map::new();
    for (path, _) in settings::files(folders, Dialect::Claude) {
        switches.extend(read(&path)["enabledPlugins"].as_object().cloned().unwrap_or_default());
    }
    switched_on(folders, &switches)
}

/// `switches` is `enabledPlugins`, merged from the settings files.
pub(crate) fn switched_on(folders: &Folders, switches: &Map<String, Value>) -> Vec<Plugin> {
    let enabled = switches.iter().filter(|(_, on)| is_on(on));
    let installed = enabled.filter_map(|(id, _)| {
        Some(plugin(folders, id.clone(), installed_root(folders, id)?, Scope::User))
    });
    let mut plugins: Vec<_> = installed.collect();
    let skills = [
        (folders.claude.join("skills"), Scope::User),
        (folders.project.join(".claude/skills"), Scope::Project),
    ];
    for (folder, scope) in skills {
        for root in sorted_entries(&folder) {
            let manifest = read(&root.join(MANIFEST));
            let Some(name) = manifest["name"].as_str() else { continue };
            let id = format!("{name}@skills-dir");
            let on = switches.get(&id).map_or(manifest["defaultEnabled"] != false, is_on);
            if on && plugins.iter().all(|earlier| earlier.id != id) {
                plugins.push(plugin(folders, id, root, scope));
            }
        }
    }
    plugins
}

/// A switch is a boolean, or a list of the versions that are allowed.
fn is_on(switch: &Value) -> bool {
    *switch == true || switch.is_array()
}

fn plugin(folders: &Folders, id: String, root: PathBuf, scope: Scope) -> Plugin {
    let slug = id.replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "-");
    let data = folders.claude.join("plugins/data").join(slug);
    Plugin { id, root, data, in_project: scope == Scope::Project }
}

fn installed_root(folders: &Folders, id: &str) -> Option<PathBuf> {
    in_local_marketplace(folders, id).or_else(|| {
        let installed = read(&folders.claude.join("plugins/installed_plugins.json"));
        let entry = &installed["plugins"][id];
        let copies = entry.as_array().map_or(std::slice::from_ref(entry), Vec::as_slice);
        let for_project = |project: Option<&Path>| {
            copies.iter().find(|copy| copy["projectPath"].as_str().map(Path::new) == project)
        };
        let copy = for_project(Some(&folders.project)).or_else(|| for_project(None))?;
        copy["installPath"].as_str().map(PathBuf::from)
    })
}

/// A marketplace that is a local folder is loaded in place, and not from the cache.
fn in_local_marketplace(folders: &Folders, id: &str) -> Option<PathBuf> {
    let (name, marketplace) = id.rsplit_once('@')?;
    let known = read(&folders.claude.join("plugins/known_marketplaces.json"));
    let source = Some(&known[marketplace]["source"]).filter(|it| it["source"] == "directory")?;
    let folder = Path::new(source["path"].as_str()?);
    let catalogue = read(&folder.join(".claude-plugin/marketplace.json"));
    let entry = catalogue["plugins"].as_array()?.iter().find(|entry| entry["name"] == name)?;
    Some(inside(folder, entry["source"].as_str()?))
}

fn inside(folder: &Path, relative: &str) -> PathBuf {
    folder.join(relative).components().collect()
}

pub(crate) fn sorted_entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// Claude Code passes over a record of plugins that it cannot read.
fn read(path: &Path) -> Value {
    settings::read(path, Dialect::Claude).unwrap_or_default()
}
