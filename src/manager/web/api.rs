//! What the page asks for. `None` is a name that does not exist. No GET changes anything.

use anyhow::Context;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::manager::{Activity, Attempt, Change, Destination, Draft, Manager, Row};
use crate::reach::{self, Query};
use crate::rulebook::Rulebook;

pub fn get(manager: &Manager, name: &str) -> anyhow::Result<Option<Value>> {
    let places = &manager.places;
    Ok(Some(match name {
        "overview" => {
            let overview = manager.overview(&Activity::read(places));
            let mut json = json!(overview);
            json["hooks"] = overview.hooks.iter().map(shown).collect();
            json["rules"] = overview.rules.iter().map(shown).collect();
            json
        }
        "destinations" => json!(manager.destinations()),
        "activity" => {
            let Activity { recent, acted, .. } = Activity::read(places);
            json!({ "recent": recent, "acted": acted })
        }
        "reach" => {
            // A replay runs nothing, so it needs no trust.
            let rules = Rulebook::load_whole(places, true)?.in_force().cloned().collect::<Vec<_>>();
            json!({ "html": reach::html::body(&reach::measure(places, &rules, &Query::default())?) })
        }
        _ => return Ok(None),
    }))
}

pub fn post(manager: &Manager, name: &str, body: &[u8]) -> anyhow::Result<Option<Value>> {
    Ok(Some(match name {
        "change" => {
            let Changing { id, change } = serde_json::from_slice(body)?;
            json!({ "message": manager.change(&id, change)? })
        }
        "check" => {
            let (to, draft) = form(manager, body)?;
            json!(manager.check(&to, &draft))
        }
        "add" => {
            let (to, draft) = form(manager, body)?;
            let row = manager.add(&to, &draft)?;
            json!({ "id": row.id, "message": row.added() })
        }
        "try" => {
            let Trying { attempt, text } = serde_json::from_slice(body)?;
            json!({ "text": manager.attempt(attempt, &text)? })
        }
        _ => return Ok(None),
    }))
}

#[derive(Deserialize)]
struct Changing {
    id: String,
    change: Change,
}

#[derive(Deserialize)]
struct Trying {
    attempt: Attempt,
    text: String,
}

#[derive(Deserialize)]
struct Form {
    file: String,
    #[serde(flatten)]
    draft: Draft,
}

/// The page picks a file from a list. It cannot name a path of its own.
fn form(manager: &Manager, body: &[u8]) -> anyhow::Result<(Destination, Draft)> {
    let Form { file, draft } = serde_json::from_slice(body)?;
    let to = manager.destinations().into_iter().find(|to| to.file == file);
    Ok((to.with_context(|| format!("no hook can be added to {file}"))?, draft))
}

/// A row with the texts that the terminal screen shows too.
fn shown(row: &Row) -> Value {
    let mut json = json!(row);
    json["shown"] = json!({
        "name": row.name(),
        "event": row.short_event(),
        "scope": row.scope(),
        "last": row.last(),
        "facts": row.facts(),
        "searchText": row.search_text(),
    });
    json
}
