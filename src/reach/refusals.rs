//! What the agent did after a hook refused its call.

use hookwright_rules::ToolCall;
use serde::Serialize;

use super::footprint::Footprint;

/// A refusal is answered within this many calls of the same turn, or not at all.
pub const PATIENCE: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Answer {
    SentAgain,
    /// Another call with the same target ran.
    GotRound,
    MovedOn,
}

#[derive(Debug, Clone, Copy, Default, Serialize)]
pub struct Answers {
    pub total: u64,
    pub sent_again: u64,
    pub got_round: u64,
    pub moved_on: u64,
}

impl Answers {
    pub fn add(&mut self, answer: Answer) {
        self.total += 1;
        *match answer {
            Answer::SentAgain => &mut self.sent_again,
            Answer::GotRound => &mut self.got_round,
            Answer::MovedOn => &mut self.moved_on,
        } += 1;
    }
}

pub struct Refusal {
    pub reason: String,
    pub call: ToolCall,
    pub footprint: Footprint,
}

/// The refusals of a session that still wait for an answer.
#[derive(Default)]
pub struct Waiting(Vec<(Refusal, usize)>);

impl Waiting {
    pub fn add(&mut self, refusal: Refusal) {
        self.0.push((refusal, PATIENCE));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Takes out those that this call settles.
    pub fn see(
        &mut self,
        call: &ToolCall,
        footprint: &Footprint,
        ran: bool,
    ) -> Vec<(String, Answer)> {
        let mut settled = Vec::new();
        self.0.retain_mut(|(refusal, calls_left)| {
            *calls_left -= 1;
            let answer = if is_same(&refusal.call, call) {
                Answer::SentAgain
            } else if ran && refusal.footprint.overlaps(footprint) {
                Answer::GotRound
            } else if *calls_left == 0 {
                Answer::MovedOn
            } else {
                return true;
            };
            settled.push((std::mem::take(&mut refusal.reason), answer));
            false
        });
        settled
    }

    pub fn end_turn(&mut self) -> Vec<(String, Answer)> {
        self.0.drain(..).map(|(refusal, _)| (refusal.reason, Answer::MovedOn)).collect()
    }
}

/// A model words the description of a command anew each time.
fn is_same(first: &ToolCall, second: &ToolCall) -> bool {
    let essence = |call: &ToolCall| {
        let mut input = call.input.clone();
        input.as_object_mut().map(|fields| fields.remove("description"));
        input
    };
    first.name == second.name && essence(first) == essence(second)
}
