//! What a session remembers: turns, markers, messages already given, and the files that it knows.

use std::path::{Path, PathBuf};

use hookwright_shell::{Access, AccessKind, Command, FileKind, resolve};

use crate::format::Once;
use crate::patterns::name_matches;
use crate::scene::{Scene, sources_a_file};
use crate::{Action, Effect, Memory, Rule, World};

/// Files noted for one call. A glob over thousands is not how a session comes to know a file.
const MAX_NOTED: usize = 200;

pub struct Session<'a> {
    world: &'a dyn World,
    /// Learnt during this decision.
    fresh: Vec<Memory>,
}

impl<'a> Session<'a> {
    pub fn new(world: &'a dyn World) -> Self {
        Self { world, fresh: Vec::new() }
    }

    pub fn remember(&mut self, memory: Memory) {
        self.fresh.push(memory);
    }

    pub fn into_effects(self) -> impl Iterator<Item = Effect> {
        self.fresh.into_iter().map(Effect::Remember)
    }

    /// The newest first.
    fn all(&self) -> impl Iterator<Item = &Memory> {
        self.world.recall().iter().chain(&self.fresh).rev()
    }

    fn this_turn(&self) -> impl Iterator<Item = &Memory> {
        self.all().take_while(|&memory| *memory != Memory::TurnStarted)
    }

    /// Starts a turn if the person sent this prompt. Some agents send our own reason back as one.
    pub fn start_turn(&mut self, action: &Action) -> bool {
        let prompt = action.prompt.as_deref().unwrap_or_default();
        let is_echo = |memory: &Memory| matches!(memory, Memory::HeldTurn { reason, .. } if prompt.contains(reason));
        let is_ours = prompt.contains("hookwright") && self.this_turn().any(is_echo);
        let is_persons = !action.synthetic && !is_ours;
        if is_persons {
            self.remember(Memory::TurnStarted);
        }
        is_persons
    }

    pub fn has_marker(&self, globs: &[String]) -> bool {
        self.all().any(|memory| matches!(memory, Memory::Marker(name) if name_matches(globs, name)))
    }

    pub fn has_spoken(&self, rule: &Rule) -> bool {
        let is_rule = |memory: &Memory| matches!(memory, Memory::Spoke(id) if *id == rule.id);
        match rule.once {
            Some(Once::Session) => self.all().any(is_rule),
            Some(Once::Turn) => self.this_turn().any(is_rule),
            None => false,
        }
    }

    pub fn note_spoken(&mut self, rule: &Rule) {
        if rule.once.is_some() {
            self.remember(Memory::Spoke(rule.id.clone()));
        }
    }

    pub fn times_held(&self, key: &str) -> usize {
        self.this_turn()
            .filter(|memory| matches!(memory, Memory::HeldTurn { rule, .. } if rule == key))
            .count()
    }

    /// Notes the files that a call which goes ahead creates, and those whose content it then knows.
    pub fn note_files(&mut self, scene: &Scene<'_>) {
        let mut noted = Vec::new();
        for step in scene.steps().iter().filter(|step| !sources_a_file(step)) {
            // What arrives by a move is still somebody's only copy.
            let brings_old_content =
                step.accesses.iter().any(|it| it.kind == AccessKind::MoveAway && !self.made(it));
            let accesses = step.accesses.iter().filter(|_| !brings_old_content);
            let room = MAX_NOTED.saturating_sub(noted.len());
            for access in accesses.take(room) {
                noted
                    .extend(scene.names(access).filter_map(|it| self.learnt_from(access.kind, it)));
            }
            if room > 0 && !brings_old_content {
                noted.extend(self.outputs(step));
            }
        }
        self.fresh.extend(noted);
    }

    fn made(&self, access: &Access) -> bool {
        self.world.session_made(&access.path)
    }

    /// What a program that is not known to us is told to make: `x.json` in `gen --out x.json`.
    fn outputs(&self, step: &Command) -> Vec<Memory> {
        let Some(cwd) = step.cwd.as_deref().filter(|_| !step.remote) else { return Vec::new() };
        let args = step.args();
        let named = |at: usize| {
            let text = args[at].text.as_str();
            let (option, joined) = text.split_once('=').map_or((text, None), |(a, b)| (a, Some(b)));
            let is_output = option == "-o" || option.starts_with("--out") || option == "-out";
            is_output.then(|| joined.or(args.get(at + 1).map(|word| word.text.as_str())))?
        };
        let paths = (0..args.len()).filter_map(named).map(|name| resolve(cwd, name.as_ref()));
        let is_new = |path: &PathBuf| self.world.kind(path) == Some(FileKind::Missing);
        paths.filter(is_new).map(Memory::Created).collect()
    }

    fn learnt_from(&self, kind: AccessKind, path: &Path) -> Option<Memory> {
        use AccessKind::{Modify, Read, Replace};
        match (kind, self.world.kind(path)?) {
            (Modify | Replace, FileKind::Missing) => Some(Memory::Created(path.to_owned())),
            (Read | Replace, FileKind::File) => Some(Memory::Read(path.to_owned())),
            _ => None,
        }
    }
}
