//! From a [`Decision`] to an agent's bytes. What an event cannot do becomes the nearest safe thing.

use hookwright_rules::{Decision, Event, Objection, Refusal};
use serde_json::Value;

use super::Ability::{self, *};
use super::{Agent, NativeEvent, Request};

/// A decision, cut down to what one event of one agent can do.
#[derive(Debug, Default)]
pub(super) struct Answer {
    pub objection: Option<Objection>,
    /// By the agent's own field names.
    pub input: Option<Value>,
    pub output: Option<Value>,
    pub context: Option<String>,
    pub warning: Option<String>,
}

/// What to print in answer to `request`. No objection is silence, which approves nothing.
pub fn encode(request: &Request, mut decision: Decision) -> String {
    let Request { agent, event, .. } = *request;
    fit_input(request, &mut decision);
    fit_objection(agent, event, &mut decision);
    fit_output(agent, event, &mut decision);
    fit_texts(event, &mut decision);
    let answer = Answer {
        objection: decision.objection,
        input: decision.input.map(|input| agent.native_input(&request.tool, input)),
        output: decision.output,
        context: paragraphs(decision.context),
        warning: paragraphs(decision.warnings),
    };
    (agent.profile().write)(event, answer)
}

/// An answer that only shows `warning` to the person, valid on any event of `agent`.
pub fn notice(agent: Agent, warning: Option<&str>) -> String {
    let answer = Answer { warning: warning.map(String::from), ..Answer::default() };
    (agent.profile().write)(&agent.profile().events[0], answer)
}

impl Agent {
    /// What happens instead, if this agent lacks `ability` on `event`.
    pub fn fallback(self, event: Event, ability: Ability) -> Option<&'static str> {
        let Some(row) = self.native_event(event) else { return Some("the event never comes") };
        Some(match ability {
            _ if row.can(ability) => return None,
            Ask if row.can(Refuse) => "the call is denied",
            Rewrite if row.can(Refuse) => "the call is denied, with the right input in the reason",
            Inform if row.can(InformLater) => "the model gets the text with a later event",
            _ if row.can(Warn) => "the person is told",
            _ if row.reaches_model() => "the model is asked to tell the person",
            _ => "only the journal shows it",
        })
    }
}

impl NativeEvent {
    pub(super) fn reaches_model(&self) -> bool {
        self.can(Inform) || self.can(InformLater)
    }
}

fn fit_input(request: &Request, decision: &mut Decision) {
    let Some(input) = decision.input.take_if(|_| !request.event.can(Rewrite)) else { return };
    let call = request.action.tool.as_ref();
    let right = match call.and_then(|call| call.command()).and(input["command"].as_str()) {
        Some(command) => command.to_owned(),
        None => request.agent.native_input(&request.tool, input).to_string(),
    };
    let reason = format!("A rule corrects this call. Send it again as: {right}");
    decision.objection.get_or_insert(Objection { refusal: Refusal::Deny, reason });
    // It would tell the model of a change that was not made.
    decision.context.clear();
}

fn fit_objection(agent: Agent, event: &NativeEvent, decision: &mut Decision) {
    if let Some(objection) = decision.objection.take_if(|_| !event.can(Refuse)) {
        decision.context.push(objection.reason);
    }
    let Some(objection) = &mut decision.objection else { return };
    if objection.refusal == Refusal::Ask && !event.can(Ask) {
        objection.refusal = Refusal::Deny;
        objection.reason += &format!(
            "\nOnly the user can approve this, and hookwright cannot ask them in {}. \
             Ask them to do it themselves.",
            agent.title()
        );
    }
    if objection.refusal == Refusal::Deny {
        decision.input = None;
    }
}

fn fit_output(agent: Agent, event: &NativeEvent, decision: &mut Decision) {
    if decision.output.take_if(|_| !event.can(Mask)).is_some() {
        decision.withdraw_rewrites();
        decision.warnings.push(format!(
            "hookwright found a credential in a result that {} does not let it mask. \
             The model has seen it, so consider replacing it.",
            agent.title()
        ));
    }
}

/// Text goes to the other party when its own cannot be reached.
fn fit_texts(event: &NativeEvent, decision: &mut Decision) {
    let Decision { context, warnings, .. } = decision;
    if !event.can(Inform) {
        context.retain(|text| !warnings.contains(text));
        warnings.append(context);
    }
    if !event.can(Warn) {
        let passed_on = relayed(warnings);
        context.extend(passed_on.into_iter().filter(|_| event.can(Inform)));
    }
}

/// Empties `warnings` into text for the model.
pub(super) fn relayed(warnings: &mut Vec<String>) -> Vec<String> {
    warnings.drain(..).map(|warning| format!("Tell the user: {warning}")).collect()
}

fn paragraphs(texts: Vec<String>) -> Option<String> {
    texts.into_iter().reduce(|all, text| all + "\n\n" + &text)
}

impl Answer {
    pub fn take_reason(&mut self) -> Option<String> {
        self.objection.take().map(|objection| objection.reason)
    }

    /// The masked result, for an agent that takes it as plain text.
    pub fn take_output_text(&mut self) -> Option<String> {
        self.output.take().map(text_of)
    }

    pub fn add_warning(&mut self, text: Option<String>) {
        self.warning = paragraphs(self.warning.take().into_iter().chain(text).collect());
    }
}

/// A result is text, a list of parts, or an object with its text under a well-known name.
fn text_of(result: Value) -> String {
    match result {
        Value::String(text) => text,
        Value::Array(parts) => parts.into_iter().map(text_of).collect::<Vec<_>>().join("\n"),
        Value::Object(mut fields) => {
            let text = ["text", "content", "stdout"].iter().find_map(|name| fields.remove(*name));
            text.map_or_else(|| Value::Object(fields).to_string(), text_of)
        }
        other => other.to_string(),
    }
}
