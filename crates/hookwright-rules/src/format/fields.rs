//! The tables `input`, `event` and `env`, as people write them.

use std::collections::BTreeMap;

use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

use super::List;

type Fields = BTreeMap<String, List>;

/// `a.b = "x"` is the field `"a.b"`. A number or a truth value matches just itself.
pub(super) fn read<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Fields, D::Error> {
    let mut fields = Fields::new();
    flatten(Map::deserialize(deserializer)?, "", &mut fields).map_err(D::Error::custom)?;
    Ok(fields)
}

fn flatten(table: Map<String, Value>, prefix: &str, fields: &mut Fields) -> Result<(), String> {
    for (name, value) in table {
        let name = format!("{prefix}{name}");
        let items = match value {
            Value::Object(inner) => {
                flatten(inner, &format!("{name}."), fields)?;
                continue;
            }
            Value::Array(items) => items,
            item => vec![item],
        };
        let expressions = items.into_iter().map(expression).collect::<Option<_>>();
        let expressions = expressions.ok_or_else(|| format!("`{name}` needs a list of strings"))?;
        fields.insert(name, List(expressions));
    }
    Ok(())
}

fn expression(value: Value) -> Option<String> {
    match value {
        Value::String(expression) => Some(expression),
        Value::Bool(_) | Value::Number(_) => {
            Some(format!("^{}$", value.to_string().replace('.', r"\.")))
        }
        _ => None,
    }
}
