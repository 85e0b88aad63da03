//! What a rule is judged on: each command, or each path of each command.

use std::borrow::Cow;
use std::path::Path;

use hookwright_shell::{Access, AccessKind, Command};
use serde::{Deserialize, Serialize};

use crate::Evidence;
use crate::patterns::PathPatterns;
use crate::scene::Scene;

/// The kinds of access that a path condition speaks of.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kinds {
    Reads,
    Writes,
    Deletes,
    Replaces,
    Touches,
}

impl Kinds {
    pub const ALL: [Self; 5] =
        [Self::Reads, Self::Writes, Self::Deletes, Self::Replaces, Self::Touches];

    pub fn include(self, kind: AccessKind) -> bool {
        match self {
            Self::Reads => kind.reads(),
            Self::Writes => kind.writes(),
            Self::Deletes => kind.deletes(),
            Self::Replaces => kind == AccessKind::Replace,
            Self::Touches => true,
        }
    }

    /// No access is of both kinds.
    pub fn excludes(self, other: Self) -> bool {
        ![self, other].contains(&Self::Touches) && (self == Self::Reads) != (other == Self::Reads)
    }
}

#[derive(Debug)]
pub enum Selection {
    /// Each command as a whole.
    Commands,
    /// Each path that matches the rule's main path condition.
    Matching { kinds: Kinds, patterns: PathPatterns, within_folders: bool },
    /// Each path of these kinds, since `unless` may excuse one and not the next.
    /// `always_command` keeps the command itself in view too: git discards work without naming it.
    Paths { kinds: Vec<Kinds>, always_command: bool },
}

pub struct Subject<'a> {
    pub index: usize,
    pub step: &'a Command,
    pub focus: Focus<'a>,
}

pub enum Focus<'a> {
    /// The command with all its paths.
    Whole,
    /// The command apart from its paths.
    Command,
    /// `within` says that the path was not named, but lies in a folder that was.
    Path { access: Cow<'a, Access>, within: bool },
}

impl Subject<'_> {
    pub fn accesses(&self) -> &[Access] {
        match &self.focus {
            Focus::Whole => &self.step.accesses,
            Focus::Command => &[],
            Focus::Path { access, .. } => std::slice::from_ref(access),
        }
    }

    pub fn describe(&self, evidence: &mut Evidence) {
        evidence.paths.extend(self.accesses().iter().map(|access| access.path.clone()));
        if let Focus::Path { access, .. } = &self.focus {
            evidence.spans.push(access.span.clone());
        }
    }
}

impl Selection {
    pub fn subjects<'a>(&'a self, scene: &'a Scene<'_>) -> impl Iterator<Item = Subject<'a>> {
        scene.steps().iter().enumerate().flat_map(move |(index, step)| {
            self.foci(scene, step).into_iter().map(move |focus| Subject { index, step, focus })
        })
    }

    fn foci<'a>(&self, scene: &'a Scene<'_>, step: &'a Command) -> Vec<Focus<'a>> {
        match self {
            Self::Commands => vec![Focus::Whole],
            Self::Matching { kinds, patterns, within_folders } => {
                let accesses = step.accesses.iter().filter(|access| kinds.include(access.kind));
                accesses
                    .flat_map(|access| matching(scene, access, patterns, *within_folders))
                    .collect()
            }
            Self::Paths { kinds, always_command } => {
                let wanted =
                    |access: &&Access| kinds.iter().any(|kinds| kinds.include(access.kind));
                let named = |access: &'a Access| focus_on(access, &access.path, false);
                let mut foci: Vec<_> = step.accesses.iter().filter(wanted).map(named).collect();
                if foci.is_empty() || *always_command {
                    foci.push(Focus::Command);
                }
                foci
            }
        }
    }
}

fn matching<'a>(
    scene: &'a Scene<'_>,
    access: &'a Access,
    patterns: &PathPatterns,
    within_folders: bool,
) -> Vec<Focus<'a>> {
    let mut foci = Vec::new();
    for name in scene.names(access) {
        if scene.path_matches(patterns, name, access.recursive) {
            foci.push(focus_on(access, name, false));
        } else if within_folders && Scene::covers_contents(access) {
            foci.extend(
                scene
                    .matches_within(patterns, name)
                    .iter()
                    .map(|path| focus_on(access, path, true)),
            );
        }
    }
    foci
}

fn focus_on<'a>(access: &'a Access, path: &Path, within: bool) -> Focus<'a> {
    let mut access = Cow::Borrowed(access);
    if access.path != path {
        access.to_mut().path = path.to_owned();
        access.to_mut().recursive &= !within;
    }
    Focus::Path { access, within }
}
