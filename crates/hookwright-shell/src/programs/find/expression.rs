//! The expression of `find`: how it is read, and what it does for one file.

use crate::pattern::Pattern;
use crate::programs::filters::regex_as_pattern;
use crate::programs::walk::Found;
use crate::shell::{Shell, Status};
use crate::{FileKind, Word, limits};

/// Tests that depend on facts which the machine does not give. They take one value.
const OPEN_TESTS: &str = "-mtime -mmin -atime -amin -ctime -cmin -newer -anewer -cnewer -size \
    -perm -user -group -uid -gid -links -inum -samefile -lname -ilname -fstype -xtype";

pub enum Expression {
    AnyOf(Vec<Expression>),
    AllOf(Vec<Expression>),
    Not(Box<Expression>),
    Matches {
        pattern: Pattern,
        whole_path: bool,
        any_case: bool,
    },
    Kind(String),
    Empty,
    Always(Status),
    Prune,
    /// An index into `Search::actions`.
    Act(usize),
}

pub enum Action<'a> {
    Print(char),
    /// Prints something other than the name.
    Describe,
    Delete(&'a Word),
    Run {
        command: &'a [Word],
        batched: bool,
        in_folder: bool,
    },
}

/// All that follows the starting points.
pub struct Search<'a> {
    pub expression: Expression,
    pub actions: Vec<Action<'a>>,
    pub depths: std::ops::RangeInclusive<usize>,
    /// It has a test, so it does not take every file.
    pub is_selective: bool,
    rest: &'a [Word],
}

impl<'a> Search<'a> {
    pub fn parse(words: &'a [Word]) -> Self {
        let mut search = Self {
            expression: Expression::Always(Status::Success),
            actions: Vec::new(),
            depths: 0..=usize::MAX,
            is_selective: false,
            rest: words,
        };
        let mut parts = vec![search.any_of(0)];
        if search.actions.is_empty() {
            parts.push(search.act(Action::Print('\n')));
        }
        search.expression = Expression::AllOf(parts);
        search
    }

    fn eat(&mut self, names: &[&str]) -> bool {
        let found = self.rest.first().is_some_and(|word| names.contains(&&*word.text));
        self.rest = &self.rest[usize::from(found)..];
        found
    }

    fn value(&mut self) -> &'a str {
        self.rest.split_off_first().map_or("", |word| &word.text)
    }

    fn any_of(&mut self, depth: usize) -> Expression {
        let mut choices = vec![self.all_of(depth)];
        while self.eat(&["-o", "-or", ","]) {
            choices.push(self.all_of(depth));
        }
        Expression::AnyOf(choices)
    }

    fn all_of(&mut self, depth: usize) -> Expression {
        let (mut parts, mut negated) = (Vec::new(), false);
        while let [word, rest @ ..] = self.rest
            && !matches!(&*word.text, "-o" | "-or" | ",")
            && (word.text != ")" || depth == 0)
        {
            self.rest = rest;
            if matches!(&*word.text, "!" | "-not") {
                negated = !negated;
                continue;
            }
            let part = self.primary(word, depth);
            parts.push(match (std::mem::take(&mut negated), part) {
                (true, Expression::Empty) => Expression::Always(Status::Unknown),
                (true, part) => Expression::Not(part.into()),
                (false, part) => part,
            });
        }
        Expression::AllOf(parts)
    }

    fn primary(&mut self, word: &'a Word, depth: usize) -> Expression {
        match word.text.as_str() {
            "(" if depth < limits::DEPTH => {
                let group = self.any_of(depth + 1);
                self.eat(&[")"]);
                return group;
            }
            "-maxdepth" => {
                self.depths = *self.depths.start()..=self.value().parse().unwrap_or(usize::MAX)
            }
            "-mindepth" => self.depths = self.value().parse().unwrap_or(0)..=*self.depths.end(),
            "-regextype" => _ = self.value(),
            "-a" | "-and" | "-true" | "-depth" | "-d" | "-xdev" | "-mount" | "-follow"
            | "-quit" => {}
            "-prune" => return Expression::Prune,
            "-print" => return self.act(Action::Print('\n')),
            "-print0" => return self.act(Action::Print('\0')),
            "-ls" => return self.act(Action::Describe),
            "-printf" | "-fprint" => {
                self.value();
                return self.act(Action::Describe);
            }
            "-delete" => return self.act(Action::Delete(word)),
            name @ ("-exec" | "-execdir" | "-ok" | "-okdir") => {
                return self.run(name.ends_with("dir"));
            }
            name => {
                self.is_selective = true;
                return self.test(name);
            }
        }
        Expression::Always(Status::Success)
    }

    fn test(&mut self, name: &str) -> Expression {
        let (any_case, whole_path) = (name.starts_with("-i"), !matches!(name, "-name" | "-iname"));
        let pattern = match name {
            "-name" | "-iname" | "-path" | "-ipath" | "-wholename" => Some(self.value().to_owned()),
            "-regex" | "-iregex" => regex_as_pattern(&format!("^{}$", self.value())),
            "-type" => return Expression::Kind(self.value().to_owned()),
            "-empty" => return Expression::Empty,
            "-size" if self.eat(&["0", "0c"]) => return Expression::Empty,
            "-false" => return Expression::Always(Status::Failure),
            _ if name.starts_with("-newer")
                || OPEN_TESTS.split_ascii_whitespace().any(|test| test == name) =>
            {
                self.value();
                None
            }
            _ => None,
        };
        match pattern.filter(|pattern| !crate::holes::any(pattern)) {
            Some(text) => {
                let pattern = Pattern::new(&if any_case { text.to_lowercase() } else { text });
                Expression::Matches { pattern, whole_path, any_case }
            }
            None => Expression::Always(Status::Unknown),
        }
    }

    fn run(&mut self, in_folder: bool) -> Expression {
        let words = self.rest;
        let ends = |at: &usize| {
            words[*at].text == ";"
                || (words[*at].text == "+" && words[..*at].last().is_some_and(|it| it.text == "{}"))
        };
        let end = (0..words.len()).find(ends).unwrap_or(words.len());
        self.rest = &words[end..];
        let batched = self.value() == "+";
        let action = self.act(Action::Run { command: &words[..end], batched, in_folder });
        let status = if batched { Status::Success } else { Status::Unknown };
        Expression::AllOf(vec![action, Expression::Always(status)])
    }

    fn act(&mut self, action: Action<'a>) -> Expression {
        self.actions.push(action);
        Expression::Act(self.actions.len() - 1)
    }
}

/// What the expression comes to for one file. A test that may hold counts as holding.
#[derive(Default)]
pub struct Outcome {
    pub actions: Vec<usize>,
    pub prunes: bool,
}

impl Expression {
    pub fn evaluate(&self, shell: &mut Shell<'_>, found: &Found, outcome: &mut Outcome) -> Status {
        match self {
            Self::AnyOf(choices) => {
                choices.iter().fold(Status::Failure, |status, choice| match status {
                    Status::Success => status,
                    _ => status.or(choice.evaluate(shell, found, outcome)),
                })
            }
            Self::AllOf(parts) => {
                parts.iter().fold(Status::Success, |status, part| match (status, part) {
                    (Status::Failure, _) | (Status::Unknown, Self::Prune) => status,
                    _ => status.and(part.evaluate(shell, found, outcome)),
                })
            }
            Self::Not(inner) => !inner.evaluate(shell, found, outcome),
            Self::Matches { pattern, whole_path, any_case } => {
                let text = if *whole_path { &found.path } else { found.name() };
                if *any_case {
                    pattern.matches(&text.to_lowercase())
                } else {
                    pattern.matches(text)
                }
                .into()
            }
            Self::Kind(letters) => match found.kind {
                FileKind::File => letters.contains('f'),
                FileKind::Folder => letters.contains('d'),
                FileKind::Link => letters.contains('l'),
                _ => letters.contains(['b', 'c', 'p', 's']),
            }
            .into(),
            // Sizes are not known, but an empty file has nothing to show or to lose.
            Self::Empty if found.kind != FileKind::Folder => Status::Failure,
            Self::Empty => {
                shell.entries(&found.path).map_or(Status::Unknown, |it| it.is_empty().into())
            }
            Self::Always(status) => *status,
            Self::Prune => {
                outcome.prunes = true;
                Status::Success
            }
            Self::Act(action) => {
                outcome.actions.push(*action);
                Status::Success
            }
        }
    }
}
