//! A guess at the parts of a command line that could not be analysed. What a refusing rule finds
//! there is only grounds to ask.

use std::collections::HashSet;
use std::path::Path;
use std::rc::Rc;

use hookwright_shell::{Access, Analysis, Command, analyse, resolve};

use super::{Known, Scene};

/// Distinct pieces of unread code that are looked at. Past that, the person is asked.
const MAX_PIECES: usize = 60_000;

/// The same for work, in whole analyses: one short piece can expand to thousands of words.
const MAX_EFFORT: f64 = 2.0;

const KEYWORDS: [&str; 9] = ["if", "then", "elif", "else", "while", "until", "do", "!", "{"];

pub struct Guess {
    known: Rc<Known>,
    /// For a person: "it has a syntax error".
    pub reason: String,
    /// Some of the code was not even guessed at.
    pub is_partial: bool,
}

impl<'a> Scene<'a> {
    pub fn guess(&self) -> Option<(&Guess, Self)> {
        let guess = self.known.guess.get_or_init(|| self.make_guess()).as_ref()?;
        Some((guess, Self { known: Rc::clone(&guess.known), ..*self }))
    }

    fn make_guess(&self) -> Option<Guess> {
        self.command_line()?;
        let Analysis { commands, gaps, .. } = self.analysis();
        let mut guessed: Vec<_> =
            commands.iter().filter_map(|it| self.with_guessed_paths(it)).collect();
        let unnamed: Vec<_> = commands.iter().filter_map(with_guessed_program).collect();
        if guessed.is_empty() && unnamed.is_empty() && gaps.is_empty() {
            return None;
        }
        let mut seen = HashSet::new();
        let unread = gaps.iter().flat_map(|gap| pieces(&gap.text));
        let mut pieces =
            unread.chain(unnamed.iter().map(String::as_str)).filter(|&it| seen.insert(it));
        let mut effort = 0.0;
        for piece in pieces.by_ref().take(MAX_PIECES) {
            effort += self.read_piece(piece, &mut guessed);
            if effort > MAX_EFFORT {
                break;
            }
        }
        let steps = Analysis { commands: guessed, ..Analysis::default() }.into();
        let known = Rc::new(Known { steps, ..Known::default() });
        let reason =
            gaps.first().map_or("a part of it is only known when it runs", |gap| &gap.reason);
        Some(Guess { known, reason: reason.to_owned(), is_partial: pieces.next().is_some() })
    }

    /// Takes `$DIR/.env` to be `.env` in the project.
    fn with_guessed_paths(&self, command: &Command) -> Option<Command> {
        let guess = |access: &Access| {
            let written = access.path.to_str()?;
            if self.is_root_when_unset(written) {
                return Some(Access { path: "/".into(), ..access.clone() });
            }
            let known = match written.rfind(['$', '`']) {
                Some(unknown) => written[unknown..].split_once('/')?.1,
                None => written,
            };
            let path = resolve(self.world.root(), Path::new(known));
            (path != self.world.root()).then(|| Access { path, ..access.clone() })
        };
        let unresolved = command.unresolved.iter();
        let in_folders = unresolved.clone().filter_map(|access| in_known_folder(access, command));
        let accesses: Vec<_> = unresolved.filter_map(guess).chain(in_folders).collect();
        (!accesses.is_empty()).then(|| Command {
            accesses,
            evaluates: Vec::new(),
            ..command.clone()
        })
    }

    /// `$DIR/` or `$DIR/*`, where the line never sets `DIR`.
    fn is_root_when_unset(&self, written: &str) -> bool {
        let variable = written.trim_end_matches('*').strip_suffix('/');
        let name = variable.and_then(|it| it.strip_prefix('$')).unwrap_or_default();
        let name = name.trim_matches(['{', '}']);
        let line = self.command_line().unwrap_or_default();
        let is_use = |(at, _)| line[..at].ends_with(['$', '{']);
        name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
            && line.match_indices(name).all(is_use)
    }

    /// Returns the effort that it took.
    fn read_piece(&self, piece: &str, guessed: &mut Vec<Command>) -> f64 {
        let read = |line: &str| analyse(line, &self.action.cwd, self.world);
        let mut analysis = read(piece);
        let effort = analysis.effort;
        if !analysis.gaps.is_empty() {
            analysis = read(piece.replace(['"', '\''], "").trim_matches(['|', '<', '>', '$', ' ']));
        }
        let offset = guessed.len();
        for mut command in analysis.commands {
            command.evaluates.iter_mut().for_each(|index| *index += offset);
            guessed.push(command);
        }
        effort.max(analysis.effort)
    }
}

/// Whatever `gen/$NAME` is called, it lies in `gen`.
fn in_known_folder(access: &Access, command: &Command) -> Option<Access> {
    let (known, _) = access.path.to_str()?.split_once(['$', '`'])?;
    let folder = command.cwd.as_deref().filter(|_| known.trim_start_matches('/').contains('/'))?;
    Some(Access { path: resolve(folder, &access.path), ..access.clone() })
}

/// Takes `$GIT push` to be `git push`.
fn with_guessed_program(command: &Command) -> Option<String> {
    let program = command.words.first().filter(|word| !word.known && !command.remote)?;
    let name = program.text.strip_prefix('$')?.trim_matches(['{', '}']).to_ascii_lowercase();
    let cwd = shlex::try_quote(command.cwd.as_ref()?.to_str()?).ok()?;
    let args = shlex::try_join(command.args().iter().map(|word| word.text.as_str())).ok()?;
    let is_name = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    is_name.then(|| format!("cd {cwd} && {name} {args}"))
}

/// The pipelines in `code`, cut out without regard to its syntax.
fn pieces(code: &str) -> impl Iterator<Item = &str> {
    let cuts = code.split(['\n', ';', '&', '(', ')', '`']).flat_map(|piece| piece.split("||"));
    cuts.map(without_keywords).filter(|piece| !piece.is_empty())
}

fn without_keywords(mut piece: &str) -> &str {
    loop {
        match piece.trim().split_once(char::is_whitespace) {
            Some((first, rest)) if KEYWORDS.contains(&first) => piece = rest,
            _ => return piece.trim(),
        }
    }
}
