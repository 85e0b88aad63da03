//! Lists, pipelines and branches.
//!
//! A branch is left out only when it is certain not to run. Where that cannot be told, every branch
//! is followed, and the line goes on in the state that success would leave.

use std::mem;

use super::scope::Function;
use super::{Jump, Shell, Status};
use crate::syntax::{Arm, Branch, Chain, List, Node, Pipeline, Stage, Word};

impl Shell<'_> {
    pub(super) fn is_stopped(&self) -> bool {
        self.jump.is_some() || self.is_halted()
    }

    pub fn list(&mut self, list: &List) -> Status {
        let run = |shell: &mut Self| {
            let mut status = Status::Success;
            for chain in list {
                if shell.is_stopped() {
                    break;
                }
                status = if chain.background { shell.detached(chain) } else { shell.chain(chain) };
            }
            status
        };
        self.nested(run).unwrap_or(Status::Unknown)
    }

    fn detached(&mut self, chain: &Chain) -> Status {
        self.with(|shell| &mut shell.background, true, |s| s.forked(|shell| shell.chain(chain)));
        Status::Success
    }

    fn chain(&mut self, chain: &Chain) -> Status {
        let mut status = Status::Success;
        for (position, pipeline) in chain.pipelines.iter().enumerate() {
            let is_tested = pipeline.negated || position + 1 < chain.pipelines.len();
            let run = |shell: &mut Self| shell.tested_if(is_tested, |s| s.pipeline(pipeline));
            status = match (if pipeline.is_fallback { !status } else { status }, pipeline) {
                _ if self.is_stopped() => break,
                (Status::Failure, _) => status,
                (Status::Success, _) => run(self),
                // If it jumps away, what follows is reached only when it did not run.
                (Status::Unknown, Pipeline { is_fallback: true, .. }) => {
                    self.perhaps(false, run).map_or(Status::Success, |own| status.or(own))
                }
                (Status::Unknown, _) => {
                    self.perhaps(true, run).map_or(Status::Failure, |own| status.and(own))
                }
            };
        }
        status
    }

    pub(super) fn tested_if<T>(&mut self, is_tested: bool, run: impl FnOnce(&mut Self) -> T) -> T {
        self.with(|shell| &mut shell.in_condition, self.in_condition || is_tested, run)
    }

    /// Follows code that may not run. Its state is kept if it is `likely`. `None` if it jumps away.
    pub(super) fn perhaps(
        &mut self,
        likely: bool,
        run: impl FnOnce(&mut Self) -> Status,
    ) -> Option<Status> {
        if self.is_halted() {
            return None;
        }
        let mut other = self.copy_scope();
        let printed = self.output.text.as_ref().map(String::len);
        let status = self.with(|shell| &mut shell.in_doubt, true, run);
        let jump = self.jump.take();
        if jump.is_some() || !likely {
            mem::swap(&mut self.scope, &mut other);
        }
        if jump != Some(Jump::Exit) {
            self.scope.merge(other);
        }
        if let Some((text, length)) = self.output.text.as_mut().zip(printed) {
            self.output.guessed |= text.len() > length;
            text.truncate(if likely { text.len() } else { length });
        }
        jump.is_none().then_some(status)
    }

    fn pipeline(&mut self, pipeline: &Pipeline) -> Status {
        let status = match pipeline.stages.as_slice() {
            [only] => self.stage(only),
            stages => self.piped_stages(stages),
        };
        if pipeline.negated {
            return !status;
        }
        let is_simple = matches!(pipeline.stages[..], [Stage { node: Node::Simple(_), .. }]);
        let exits = is_simple && !self.in_condition && self.scope.settings.contains("errexit");
        if status == Status::Failure && exits {
            self.jump = Some(Jump::Exit);
        }
        status
    }

    fn piped_stages(&mut self, stages: &[Stage]) -> Status {
        let outer_input = self.input.clone();
        for (position, stage) in stages.iter().enumerate() {
            let run = |shell: &mut Self| shell.forked(|shell| shell.stage(stage));
            if position + 1 == stages.len() {
                run(self);
            } else {
                self.input = Some(self.capture(true, run).1.into());
            }
        }
        self.input = outer_input;
        Status::Unknown
    }

    pub(super) fn stage(&mut self, stage: &Stage) -> Status {
        if !self.spend(0) {
            return Status::Unknown;
        }
        match &stage.node {
            Node::Simple(simple) => self.simple(simple, stage),
            node if stage.redirects.is_empty() => self.compound(node),
            node => {
                let redirections = self.open(&stage.redirects);
                let index = self.record(&[], stage.span.clone());
                self.redirected(index, redirections, |shell| shell.compound(node))
            }
        }
    }

    fn compound(&mut self, node: &Node) -> Status {
        match node {
            Node::Simple(_) => Status::Unknown,
            Node::Subshell(list) => self.forked(|shell| shell.list(list)),
            Node::Group(list) => self.list(list),
            Node::If(branches) => self.conditional(branches),
            Node::For { name, words, body } => self.for_loop(name, words.as_deref(), body),
            Node::While { until, branch } => self.while_loop(*until, branch),
            Node::Case { subject, arms } => self.case(subject, arms),
            Node::Function { name, body } => {
                let function = Function { body: body.clone(), exported: false, guessed: false };
                self.scope.functions.insert(name.as_str().into(), function);
                Status::Success
            }
            Node::Test(words) => self.extended_test(words),
            Node::Arithmetic(expression) => {
                self.used_guess = false;
                let expression = self.expand_text(expression);
                self.calculate(&expression).map_or(Status::Unknown, |value| (value != 0).into())
            }
        }
    }

    fn conditional(&mut self, branches: &[Branch]) -> Status {
        let condition = |shell: &mut Self, branch: &Branch| {
            shell.tested_if(true, |shell| shell.list(&branch.condition))
        };
        self.first_of(branches, condition, |branch| &branch.body)
    }

    fn case(&mut self, subject: &Word, arms: &[Arm]) -> Status {
        self.used_guess = false;
        let subject = self.expand_text(subject);
        let is_guess = self.used_guess;
        if arms.iter().any(|arm| arm.goes_on) {
            for arm in arms {
                self.matches_any(&subject, &arm.patterns);
                self.perhaps(false, |shell| shell.list(&arm.body));
            }
            return Status::Unknown;
        }
        let condition = |shell: &mut Self, arm: &Arm| {
            shell.used_guess = is_guess;
            let status = shell.matches_any(&subject, &arm.patterns);
            if shell.used_guess { Status::Unknown } else { status }
        };
        self.first_of(arms, condition, |arm| &arm.body)
    }

    /// Runs the body of the first choice whose condition holds.
    fn first_of<T>(
        &mut self,
        choices: &[T],
        condition: impl Fn(&mut Self, &T) -> Status,
        body: fn(&T) -> &List,
    ) -> Status {
        // Each choice starts from the same state. The line goes on from the first that may be taken.
        let (mut taken, mut is_certain) = (None, true);
        for choice in choices {
            let holds = if is_certain {
                condition(self, choice)
            } else {
                self.perhaps(true, |shell| condition(shell, choice)).unwrap_or(Status::Unknown)
            };
            match holds {
                Status::Failure => continue,
                Status::Success if is_certain => return self.list(body(choice)),
                _ => is_certain = false,
            }
            let before = self.copy_scope();
            let ends = self.perhaps(true, |shell| shell.list(body(choice))).is_some();
            let after = mem::replace(&mut self.scope, before);
            match &mut taken {
                None if ends => taken = Some(after),
                Some(taken) => taken.merge(after),
                None => {}
            }
            if holds == Status::Success || self.is_halted() {
                break;
            }
        }
        if let Some(taken) = taken {
            let untaken = mem::replace(&mut self.scope, taken);
            self.scope.merge(untaken);
        }
        if is_certain { Status::Success } else { Status::Unknown }
    }
}
