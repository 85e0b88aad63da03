//! Loops: unrolled over known words and lines, and otherwise followed once.

use super::{Jump, Shell, Status};
use crate::syntax::{Branch, List, Node, Word};

/// How far into a loop to look for what it does with its input.
const MOST_STAGES: usize = 16;

impl Shell<'_> {
    pub(super) fn for_loop(&mut self, name: &str, words: Option<&[Word]>, body: &List) -> Status {
        self.used_guess = false;
        let items = match words {
            Some(words) => self.expand_words(words).into_iter().map(|word| word.text).collect(),
            None => self.values("@").unwrap_or_else(|| vec![self.unknown("$@")]),
        };
        let is_guess = self.used_guess;
        for item in items {
            let is_known = !crate::holes::any(&item);
            self.used_guess = is_guess;
            self.set(name, vec![item]);
            if !is_known {
                self.some_rounds(body);
            } else if !self.round(body) {
                break;
            }
        }
        Status::Unknown
    }

    pub(super) fn while_loop(&mut self, until: bool, branch: &Branch) -> Status {
        let (has_own_input, shares_input) =
            (has_own_input(&branch.condition), reads_lines(&branch.body));
        loop {
            let before = self.bytes_read;
            let condition = |s: &mut Self| s.tested_if(true, |shell| shell.list(&branch.condition));
            let status = self.with(|shell| &mut shell.scope.loops, 0, condition);
            let holds = if until { !status } else { status };
            // Only a loop that uses up its input is sure to end.
            let has_read = self.bytes_read > before && !has_own_input;
            let round = |shell: &mut Self| match holds {
                Status::Failure => false,
                Status::Success if has_read => shell.round(&branch.body),
                _ => {
                    shell.some_rounds(&branch.body);
                    has_read
                }
            };
            // The rest of the input is the loop's, unless the body reads lines too.
            let goes_on = if shares_input {
                round(self)
            } else {
                self.with(|shell| &mut shell.input, None, round)
            };
            if !goes_on || self.is_stopped() {
                return Status::Unknown;
            }
        }
    }

    /// Runs the body once, and tells whether the loop goes on.
    fn round(&mut self, body: &List) -> bool {
        self.with(|shell| &mut shell.scope.loops, self.scope.loops + 1, |shell| shell.list(body));
        let goes_on = matches!(self.jump, None | Some(Jump::Continue(1)));
        self.jump = match self.jump {
            Some(Jump::Break(1) | Jump::Continue(1)) => None,
            Some(Jump::Break(levels)) => Some(Jump::Break(levels - 1)),
            Some(Jump::Continue(levels)) => Some(Jump::Continue(levels - 1)),
            other => other,
        };
        goes_on && !self.is_halted()
    }

    /// Follows the body once in place of any number of rounds, in which anything may change.
    fn some_rounds(&mut self, body: &List) {
        self.doubt_variables();
        self.disk.disturbed = true;
        self.perhaps(true, |shell| {
            shell.round(body);
            Status::Unknown
        });
    }
}

/// As in `while read line < file`, which starts afresh in each round.
fn has_own_input(condition: &List) -> bool {
    let pipelines = condition.iter().flat_map(|chain| &chain.pipelines);
    pipelines
        .take(MOST_STAGES)
        .any(|it| !matches!(&it.stages[..], [only] if only.redirects.is_empty()))
}

fn reads_lines(body: &List) -> bool {
    let stages = body.iter().flat_map(|chain| &chain.pipelines).flat_map(|it| &it.stages);
    stages.take(MOST_STAGES).any(|stage| {
        matches!(&stage.node, Node::Simple(it) if it.words.first().and_then(Word::bare) == Some("read"))
    })
}
