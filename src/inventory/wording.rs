//! What a rule does, in a sentence made from its keys.

use hookwright_rules::{Rule, Verdict, secrets};
use serde_json::Value;

use super::markdown;
use crate::terminal::shortened;

const MAX_ITEMS: usize = 4;
const ITEM_WIDTH: usize = 60;

pub fn of_rule(rule: &Rule) -> String {
    let sides = ["when", "unless"].map(|side| {
        let conditions: Vec<_> =
            rule.written(side).iter().flat_map(|(key, value)| condition(key, value)).collect();
        let joined = conditions.join(if side == "when" { " and " } else { " or " });
        if joined.is_empty() { joined } else { format!(", {side} {joined}") }
    });
    let gate = if rule.gate { " Also at commit." } else { "" };
    format!("{}{}.{gate}", deed(rule), sides.concat())
}

/// A value from a rule or a command line, as a code span.
pub fn quoted(text: &str) -> String {
    let text = secrets::mask_command(text);
    markdown::code(&shortened(&text.split_whitespace().collect::<Vec<_>>().join(" "), ITEM_WIDTH))
}

fn deed(rule: &Rule) -> String {
    let naming =
        |deed: &str, text: &Option<String>| Some(deed.replace('%', &quoted(text.as_ref()?)));
    let refusal = if rule.ask { "Asks" } else { "Denies" };
    let pairs = |pairs: Vec<String>| Some(some_of(pairs)).filter(|text| !text.is_empty());
    let replaced = rule.replace.iter().map(|(a, b)| format!("{} with {}", quoted(a), quoted(b)));
    let set = rule.set.iter().map(|(field, value)| quoted(&format!("{field} = {value}")));
    let (with_run, otherwise) = match rule.verdict {
        Verdict::Refuses => (format!("{refusal} if % fails"), refusal),
        Verdict::Injects => ("Gives the model the output of %".into(), "Tells the model"),
        Verdict::Warns => (String::new(), "Tells the person"),
        Verdict::Nudges => (String::new(), "Advises the model"),
        _ => ("Runs %".into(), "Masks credentials"),
    };
    let deeds = [
        naming(&with_run, &rule.run),
        naming("Runs %", &rule.script),
        naming("Gives the model %", &rule.file),
        naming("Logs to %", &rule.log),
        naming("Sets the marker %", &rule.marker),
        pairs(replaced.collect()).map(|pairs| format!("Replaces {pairs}")),
        pairs(set.collect()).map(|fields| format!("Sets {fields}")),
    ];
    let deeds: Vec<_> = deeds.into_iter().flatten().collect();
    if deeds.is_empty() { otherwise.to_owned() } else { deeds.join(". ") }
}

fn condition(key: &str, value: &Value) -> Vec<String> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), quoted);
    vec![match value {
        Value::Object(fields) => {
            let inner = |(field, value)| condition(&format!("{key}.{field}"), value);
            return fields.iter().flat_map(inner).collect();
        }
        Value::Bool(true) => key.to_owned(),
        Value::Bool(false) => format!("not {key}"),
        Value::Array(items) => format!("{key} {}", some_of(items.iter().map(text).collect())),
        value => format!("{key} {}", text(value)),
    }]
}

fn some_of(items: Vec<String>) -> String {
    match items.split_at_checked(MAX_ITEMS) {
        Some((first, rest @ [_, ..])) => format!("{} and {} more", first.join(", "), rest.len()),
        _ => items.join(", "),
    }
}
