//! A project at `/h/p` that exists only as data, and a session in it.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use hookwright_rules::*;
use hookwright_shell::{Entry, FileKind, Machine};
use serde_json::{Value, json};

pub const ROOT: &str = "/h/p";

#[derive(Default)]
pub struct Fake {
    pub rules: RuleSet,
    pub files: Vec<&'static str>,
    /// A link and its target.
    pub link: Option<(&'static str, &'static str)>,
    pub changed: Vec<&'static str>,
    pub result: Option<JobResult>,
    pub agent_denies: bool,
    pub jobs: RefCell<Vec<Job>>,
    pub memories: Vec<Memory>,
}

impl Fake {
    /// The rules pass through their stored form, as they do on every real call.
    pub fn new(rules: &str) -> Self {
        let file = RuleFile::parse(rules).unwrap();
        let stored = postcard::to_stdvec(&RuleSet::new(&file.rules)).unwrap();
        Self { rules: postcard::from_bytes(stored.leak()).unwrap(), ..Self::default() }
    }

    /// One rule, `r`.
    pub fn rule(verdict: &str, keys: &str) -> Self {
        Self::new(&format!("[rules.r]\nverdict = '{verdict}'\n{keys}"))
    }

    pub fn with_files(self, files: &[&'static str]) -> Self {
        Self { files: files.to_vec(), ..self }
    }

    /// Decides, and remembers as a real session would.
    pub fn send(&mut self, action: &Action) -> Decision {
        let decision = decide(&self.rules, action, self);
        for effect in &decision.effects {
            if let Effect::Remember(memory) = effect {
                self.memories.push(memory.clone());
            }
        }
        decision
    }

    pub fn refusal(&mut self, action: &Action) -> Option<Refusal> {
        self.send(action).objection.map(|objection| objection.refusal)
    }

    #[track_caller]
    pub fn splits(&mut self, denied: &[&str], passed: &[&str]) {
        for line in denied {
            assert_eq!(self.refusal(&shell(line)), Some(Refusal::Deny), "{line}");
        }
        for line in passed {
            assert_eq!(self.refusal(&shell(line)), None, "{line}");
        }
    }

    fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.files.iter().map(|file| Path::new(ROOT).join(file))
    }
}

impl Machine for Fake {
    fn variable(&self, name: &str) -> Option<String> {
        (name == "HOME").then(|| "/h".to_owned())
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        Some(match self.paths().find(|file| file.starts_with(path)) {
            Some(file) if file == path => FileKind::File,
            None if !Path::new(ROOT).starts_with(path) => FileKind::Missing,
            _ => FileKind::Folder,
        })
    }

    fn list(&self, folder: &Path) -> Option<Vec<Entry>> {
        let name = |file: PathBuf| {
            Some(file.strip_prefix(folder).ok()?.iter().next()?.to_str()?.to_owned())
        };
        let mut names: Vec<_> = self.paths().filter_map(name).collect();
        names.dedup();
        names
            .into_iter()
            .map(|name| Some(Entry { kind: self.kind(&folder.join(&name))?, name }))
            .collect()
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        let root = Path::new(ROOT);
        let through = |(link, target): (&str, &str)| {
            Some(root.join(target).iter().chain(path.strip_prefix(root.join(link)).ok()?).collect())
        };
        self.link.and_then(through).or(Some(path.to_owned()))
    }
}

impl World for Fake {
    fn root(&self) -> &Path {
        Path::new(ROOT)
    }

    fn changed(&self) -> Fact<Vec<PathBuf>> {
        Ok(self.changed.iter().map(|file| self.root().join(file)).collect())
    }

    fn lines(&self, _: &Path) -> Fact<u64> {
        Ok(5000)
    }

    fn read(&self, path: &Path) -> Fact<Result<String, String>> {
        Ok((self.kind(path) == Some(FileKind::File))
            .then(|| "\u{feff}Be brief.\r\n".to_owned())
            .ok_or("missing".into()))
    }

    fn run(&self, job: &Job) -> Fact<JobResult> {
        self.jobs.borrow_mut().push(job.clone());
        self.result.clone().ok_or(Unknown)
    }

    fn agent_denies(&self, _: &ToolCall) -> bool {
        self.agent_denies
    }

    fn recall(&self) -> &[Memory] {
        &self.memories
    }
}

pub fn finished(success: bool, output: &str) -> Option<JobResult> {
    Some(JobResult::Finished { success, output: output.to_owned() })
}

pub fn event(event: Event) -> Action {
    Action::new(event, "claude", ROOT)
}

pub fn tool(name: &str, input: Value) -> Action {
    Action { tool: Some(ToolCall::new(name, input)), ..event(Event::PreToolUse) }
}

pub fn shell(line: &str) -> Action {
    tool("Bash", json!({ "command": line }))
}

pub fn write(path: &str, content: &str) -> Action {
    tool("Write", json!({ "file_path": path, "content": content }))
}

pub fn prompt(text: &str) -> Action {
    Action { prompt: Some(text.to_owned()), ..event(Event::UserPromptSubmit) }
}

pub fn after(mut action: Action, value: Value) -> Action {
    action.tool.as_mut().unwrap().result = Some(ToolResult { value, failed: false });
    Action { event: Event::PostToolUse, ..action }
}
