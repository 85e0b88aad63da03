//! Adding up the settings files and plugins, as far as they are trusted.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use super::groups::{self, Handler};
use super::{Registration, Scope, file};
use crate::plugins::{self, Plugin};
use crate::{Dialect, Folders, Hook};

/// Something in the project's own files that runs a program or changes how hooks run.
///
/// It takes effect only if the host trusts it: see [`Builder::trust`](crate::Builder::trust).
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct ProjectEntry {
    /// Its file, from the project root.
    pub source: String,
    /// What it does, to show to the person: ``PreToolUse (Bash) runs ./guard.sh``.
    pub summary: String,
    /// All that it says, without layout. Remember this, so that a change needs trust again.
    pub content: String,
}

/// What a dialect makes of all the files.
#[derive(Debug, Default)]
pub(crate) struct Settings {
    pub registrations: Vec<Registration>,
    /// A sentence for each file that could not be read.
    pub broken_files: Vec<String>,
    /// A sentence for each other thing that was passed over.
    pub notices: Vec<String>,
    pub env: Vec<(String, String)>,
    pub project_entries: Vec<ProjectEntry>,
}

pub(crate) struct Loader<'a> {
    folders: &'a Folders,
    dialect: Dialect,
    trusts: &'a dyn Fn(&ProjectEntry) -> bool,
    settings: Settings,
    plugin_switches: Map<String, Value>,
    managed: Vec<Registration>,
    /// `disableAllHooks`, with the scope of the last file that set it.
    disabled: Option<Scope>,
    managed_only: bool,
}

/// The file that is being read.
struct Source<'a> {
    name: String,
    scope: Scope,
    plugin: Option<&'a Plugin>,
}

impl<'a> Loader<'a> {
    pub fn new(
        folders: &'a Folders,
        dialect: Dialect,
        trusts: &'a dyn Fn(&ProjectEntry) -> bool,
    ) -> Self {
        Self {
            folders,
            dialect,
            trusts,
            settings: Settings::default(),
            plugin_switches: Map::new(),
            managed: Vec::new(),
            disabled: None,
            managed_only: false,
        }
    }

    /// The dialect's files, then the plugins.
    pub fn all(mut self) -> Settings {
        for (path, scope) in file::files(self.folders, self.dialect) {
            self.add_file(&path, scope, None);
        }
        for plugin in plugins::switched_on(self.folders, &self.plugin_switches) {
            let scope = if plugin.in_project { Scope::Project } else { Scope::User };
            for path in plugin.hook_files() {
                self.add_file(&path, scope, Some(&plugin));
            }
        }
        self.finish()
    }

    /// Files that the host chose, and so trusts. They must exist.
    pub fn only(mut self, paths: &[PathBuf]) -> Settings {
        for path in paths {
            if !path.exists() {
                self.broken(&self.folders.show(path), "there is no such file");
            }
            self.add_file(path, Scope::User, None);
        }
        self.finish()
    }

    fn finish(mut self) -> Settings {
        if self.disabled.is_some() || self.managed_only {
            self.settings.registrations.clear();
        }
        if self.disabled != Some(Scope::Managed) {
            self.settings.registrations.append(&mut self.managed);
        }
        self.settings
    }

    fn add_file(&mut self, path: &Path, scope: Scope, plugin: Option<&Plugin>) {
        let source = Source { name: self.folders.show(path), scope, plugin };
        let added = file::read(path, self.dialect).and_then(|json| self.add_json(&json, &source));
        if let Err(cause) = added {
            self.broken(&source.name, &cause);
        }
    }

    fn add_json(&mut self, json: &Value, source: &Source<'_>) -> Result<(), String> {
        for handler in groups::handlers(json, self.dialect)? {
            self.add_handler(handler, source);
        }
        if source.plugin.is_none() {
            self.add_switches(json, source);
        }
        Ok(())
    }

    fn broken(&mut self, name: &str, cause: &str) {
        let problem = format!("The hooks of {name} cannot be loaded: {cause}. Repair that file.");
        self.settings.broken_files.push(problem);
    }

    fn add_handler(&mut self, handler: Handler<'_>, source: &Source<'_>) {
        let Handler { event, matcher, json, hook } = handler;
        let trusted = self.admits(source, || {
            let place = match matcher {
                "" => event.to_owned(),
                _ => format!("{event} ({matcher})"),
            };
            let action = hook.as_ref().map_or_else(|_| json.to_string(), Hook::to_string);
            (format!("{place} runs {action}"), json!([event, matcher, json]))
        });
        let list = match source.scope {
            Scope::Managed => &mut self.managed,
            _ => &mut self.settings.registrations,
        };
        list.push(Registration {
            event,
            matcher: matcher.to_owned(),
            hook: hook.map(|hook| Hook { plugin: source.plugin.cloned(), ..hook }),
            source: source.name.clone(),
            trusted,
        });
    }

    fn add_switches(&mut self, json: &Value, source: &Source<'_>) {
        if let Some(Value::Object(switches)) = self.switch(json, "enabledPlugins", source) {
            self.plugin_switches.extend(switches.clone());
        }
        if !self.dialect.table().reads_switches {
            return;
        }
        if let Some(Value::Bool(disabled)) = self.switch(json, "disableAllHooks", source) {
            self.disabled = disabled.then_some(source.scope);
        }
        if let Some(Value::Object(variables)) = self.switch(json, "env", source) {
            self.settings.env.extend(variables.iter().map(|(name, value)| {
                (name.clone(), value.as_str().map_or_else(|| value.to_string(), str::to_owned))
            }));
        }
        self.managed_only |=
            source.scope == Scope::Managed && json["allowManagedHooksOnly"] == true;
    }

    /// A top-level setting that bears on other files' hooks, if it is there and trusted.
    fn switch<'j>(&mut self, json: &'j Value, key: &str, source: &Source<'_>) -> Option<&'j Value> {
        let value = json.get(key)?;
        if self.admits(source, || (format!("sets {key} to {value}"), json!([key, value]))) {
            return Some(value);
        }
        let notice = format!("`{key}` in {} is not trusted, and was skipped.", source.name);
        self.settings.notices.push(notice);
        None
    }

    /// Asks the host about an entry of the project. `describe` gives its summary and content.
    fn admits(&mut self, source: &Source<'_>, describe: impl FnOnce() -> (String, Value)) -> bool {
        if source.scope != Scope::Project {
            return true;
        }
        let (summary, mut content) = describe();
        content.sort_all_objects();
        let entry =
            ProjectEntry { source: source.name.clone(), summary, content: content.to_string() };
        let trusted = (self.trusts)(&entry);
        self.settings.project_entries.push(entry);
        trusted
    }
}
