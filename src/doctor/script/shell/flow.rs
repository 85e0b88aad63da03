//! Lists, pipelines and compound commands.

use hookwright_shell::syntax::{Arm, Branch, Chain, Node, Pipeline, Stage};

use super::Shell;
use crate::doctor::script::reader::Reader;
use crate::doctor::script::trace::Fate;
use crate::doctor::script::tracer::Input;
use crate::doctor::script::value::{Condition, Value};

impl Shell<'_, '_> {
    /// `fate` is what becomes of a failure of the last command.
    pub(super) fn list(&mut self, chains: &[Chain], fate: Fate) -> Value {
        let mut status = Value::Unknown;
        for (at, chain) in chains.iter().enumerate() {
            let fate = match chains.get(at + 1) {
                None => fate,
                Some(next) if self.examines_status(next) => Fate::Examined,
                Some(_) if self.exits_on_failure => self.tracer.exit_fate,
                Some(_) => Fate::Swallowed,
            };
            status = self.step(|shell| match chain.background {
                true => shell.child(Fate::Detached, |it| it.chain(chain, Fate::Detached)),
                false => shell.chain(chain, fate),
            });
            // Zero stands for success.
            self.tracer.variables.insert("?".into(), Value::from_operands([&status]));
        }
        status
    }

    fn examines_status(&self, chain: &Chain) -> bool {
        let stages = chain.pipelines.iter().flat_map(|pipeline| &pipeline.stages);
        stages.map(|stage| self.script.written(&stage.span)).any(|written| {
            written.contains("$?") || written.contains("PIPESTATUS") || written == "exit"
        })
    }

    fn chain(&mut self, Chain { pipelines, .. }: &Chain, fate: Fate) -> Value {
        let mut status = Value::Bool(true);
        for (at, pipeline) in pipelines.iter().enumerate() {
            let handler = pipelines[at + 1..].iter().find(|later| later.is_fallback);
            let fate = handler.map_or(fate, |handler| self.replaces_failure(handler, fate));
            let mut own = Value::Unknown;
            self.fork(&status, |shell, succeeded| {
                if succeeded != pipeline.is_fallback {
                    own = shell.step(|shell| shell.pipeline(pipeline, fate));
                }
                Value::Unknown
            });
            status = if pipeline.is_fallback { status.or(own) } else { status.and(own) };
        }
        status
    }

    /// What `|| handler` makes of a failure.
    fn replaces_failure(&self, handler: &Pipeline, fate: Fate) -> Fate {
        let Some(stage) = handler.stages.last() else { return fate };
        if let Node::Group(body) = &stage.node
            && let Some(last) = body.last().and_then(|chain| chain.pipelines.last())
        {
            let answers = self.script.written(&stage.span)[1..].contains('{');
            return if answers { Fate::Examined } else { self.replaces_failure(last, fate) };
        }
        let written = self.script.written(&stage.span);
        match written.split_whitespace().collect::<Vec<_>>()[..] {
            ["exit", "0"] | ["true" | ":"] | ["echo", "'{}'" | "\"{}\""] => Fate::Swallowed,
            ["exit", code] if fate != Fate::Detached => {
                code.parse().map_or(Fate::Examined, Fate::Becomes)
            }
            ["echo", ..] if !written.contains('{') => Fate::Swallowed,
            _ => Fate::Examined,
        }
    }

    fn pipeline(&mut self, pipeline: &Pipeline, fate: Fate) -> Value {
        let fate = if pipeline.negated { Fate::Examined } else { fate };
        let status = match pipeline.stages.as_slice() {
            [only] => self.stage(only, fate),
            stages => self.pipe(stages, fate),
        };
        if pipeline.negated { status.negated() } else { status }
    }

    fn pipe(&mut self, stages: &[Stage], fate: Fate) -> Value {
        let Some((last, earlier)) = stages.split_last() else { return Value::Unknown };
        let lost = if self.pipes_fail || fate == Fate::Examined { fate } else { Fate::Swallowed };
        let run = |shell: &mut Self, stage, input, fate| {
            shell.child(fate, |shell| {
                shell.tracer.streams.input = input;
                shell.stage(stage, fate)
            })
        };
        let input = earlier.iter().fold(self.tracer.streams.input.clone(), |input, stage| {
            Input::Piped(self.capture(|shell| run(shell, stage, input, lost)).1)
        });
        run(self, last, input, fate)
    }

    pub(super) fn stage(&mut self, stage: &Stage, fate: Fate) -> Value {
        self.tracer.at.line = self.script.line(stage.span.start);
        let streams = self.tracer.streams.clone();
        stage.redirects.iter().for_each(|redirect| self.redirect(redirect));
        let status = self.node(&stage.node, fate);
        let is_bare_exec = matches!(&stage.node, Node::Simple(it)
            if it.words.len() == 1 && it.words[0].bare() == Some("exec"));
        if !is_bare_exec && !stage.redirects.is_empty() {
            self.tracer.streams = streams;
        }
        status
    }

    fn node(&mut self, node: &Node, fate: Fate) -> Value {
        match node {
            Node::Simple(simple) => return self.simple(simple, fate),
            Node::Test(words) => return self.bash_test(words),
            Node::If(branches) => return self.conditional(branches, fate),
            Node::Group(body) => return self.list(body, fate),
            Node::Subshell(body) => return self.child(fate, |shell| shell.list(body, fate)),
            Node::Case { subject, arms } => {
                let subject = self.whole_word(subject).value;
                return self.case(&subject, arms, fate);
            }
            Node::For { name, words, body } => {
                let item = self.any_of(words.as_deref().unwrap_or_default());
                self.tracer.variables.insert(name.clone(), item);
                self.repeat(body, fate);
            }
            Node::While { branch, .. } => {
                // The body is followed once, so it must stand for each argument that it may shift to.
                if self.script.text.contains("shift") {
                    self.arguments.fill(Value::Unknown);
                }
                self.condition(&branch.condition);
                self.repeat(&branch.body, fate);
            }
            Node::Function { name, body } => {
                self.functions.insert(name.clone(), (self.script.clone(), body.clone()));
            }
            Node::Arithmetic(expression) => return self.arithmetic(expression),
        }
        Value::Unknown
    }

    fn repeat(&mut self, body: &[Chain], fate: Fate) {
        self.maybe(Condition::Routine, |shell| drop(shell.list(body, fate)));
    }

    fn condition(&mut self, list: &[Chain]) -> Value {
        let exits_on_failure = std::mem::take(&mut self.exits_on_failure);
        let test =
            if list.is_empty() { Value::Bool(true) } else { self.list(list, Fate::Examined) };
        self.exits_on_failure = exits_on_failure;
        test
    }

    fn conditional(&mut self, branches: &[Branch], fate: Fate) -> Value {
        let Some((first, rest)) = branches.split_first() else { return Value::Unknown };
        let test = self.condition(&first.condition);
        self.fork(&test, |shell, holds| match holds {
            true => shell.list(&first.body, fate),
            false => shell.step(|shell| shell.conditional(rest, fate)),
        })
    }

    fn case(&mut self, subject: &Value, arms: &[Arm], fate: Fate) -> Value {
        let Some((first, rest)) = arms.split_first() else { return Value::Unknown };
        let tests = first.patterns.iter().map(|pattern| {
            let pattern = self.whole_word(pattern);
            self.fits_glob(subject, &pattern)
        });
        let test = tests.reduce(Value::or).unwrap_or_default();
        self.fork(&test, |shell, fits| match fits {
            true => shell.list(&first.body, fate),
            false => shell.step(|shell| shell.case(subject, rest, fate)),
        })
    }
}
