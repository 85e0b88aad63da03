//! What a rule or a script did with a case, and whether that is what the case asks for.

use hookwright_rules::{Decision, Effect, Refusal, secrets};
use serde_json::Value;

use crate::terminal::shortened;

const QUOTE_WIDTH: usize = 300;

/// What the agent would notice of `decision`, as a clause: "denied it: …". `None` is silence.
pub fn described(decision: &Decision) -> Option<String> {
    let Decision { objection, input, output, context, warnings, .. } = decision;
    let objection = objection.as_ref().map(|objection| match objection.refusal {
        Refusal::Deny => ("denied it", objection.reason.clone()),
        Refusal::Ask => ("asked the person", objection.reason.clone()),
    });
    let (deed, text) = objection
        .or_else(|| input.as_ref().map(|input| ("rewrote it", rewritten(input))))
        .or_else(|| output.as_ref().map(|output| ("replaced the result", output.to_string())))
        .or_else(|| context.first().map(|text| ("told the model", text.clone())))
        .or_else(|| warnings.first().map(|text| ("told the person", text.clone())))?;
    Some(format!("{deed}: {}", quoted(&text)))
}

/// How `decision` falls short of a case's `expect`.
pub fn unmet(expect: &Value, decision: &Decision) -> Option<String> {
    let differs = |wanted: &str, got: &str| {
        format!("expected: {}\n     got: {}", quoted(wanted), quoted(got))
    };
    match (expect, &decision.input) {
        (Value::Object(fields), Some(input)) => {
            let met = fields.iter().all(|(name, value)| input.get(name) == Some(value));
            (!met).then(|| differs(&expect.to_string(), &input.to_string()))
        }
        (Value::String(wanted), Some(input)) if input.get("command").is_some() => {
            (input["command"] != *expect).then(|| differs(wanted, &rewritten(input)))
        }
        (Value::String(wanted), _) => {
            let said = words(decision);
            (!said.contains(wanted)).then(|| differs(&format!("…{wanted}…"), &said))
        }
        _ => Some("`expect` holds input fields, but the input was not rewritten".to_owned()),
    }
}

/// One line, without credentials.
pub fn quoted(text: &str) -> String {
    shortened(secrets::mask(text).trim(), QUOTE_WIDTH)
}

fn rewritten(input: &Value) -> String {
    input["command"].as_str().map_or_else(|| input.to_string(), str::to_owned)
}

/// All the text of `decision`.
fn words(decision: &Decision) -> String {
    let reason = decision.objection.iter().map(|objection| objection.reason.clone());
    let said = decision.context.iter().chain(&decision.warnings).cloned();
    let values = decision.input.iter().chain(&decision.output).map(Value::to_string);
    let effects = decision.effects.iter().filter_map(|effect| match effect {
        Effect::Log { line: text, .. } | Effect::Notify(text) => Some(text.clone()),
        _ => None,
    });
    reason.chain(said).chain(values).chain(effects).collect::<Vec<_>>().join("\n")
}
