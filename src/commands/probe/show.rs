//! What `probe` prints: the events on standard output, and all else on standard error.

use std::collections::BTreeMap;
use std::io::Write;

use jiff::SignedDuration;
use serde_json::Value;

use crate::agents::{self, Agent, Scope};
use crate::cli::Status;
use crate::places::Places;
use crate::probe::{Arrival, Site};
use crate::terminal::{self, ACCENT, CAUTION, FAINT, STRONG, one_line, plain};
use crate::time;

/// Of one string in a payload. `--json` shows all of it.
const SHOWN_CHARACTERS: usize = 400;

pub struct Screen<'a> {
    agent: Agent,
    scope: Scope,
    json: bool,
    places: &'a Places,
    /// How often each event that was asked for has come.
    counts: BTreeMap<&'a str, usize>,
    /// The folder and variables last shown, which few events change.
    surroundings: String,
}

impl<'a> Screen<'a> {
    pub fn new(
        agent: Agent,
        scope: Scope,
        events: &[&'a str],
        json: bool,
        places: &'a Places,
    ) -> Self {
        let counts = events.iter().map(|&event| (event, 0)).collect();
        Self { agent, scope, json, places, counts, surroundings: String::new() }
    }

    pub fn begin(&self, site: &Site, duration: SignedDuration) {
        let (title, file) = (self.agent.title(), self.places.show(&site.settings));
        tell(&format!(
            "Recording {title} for {duration:#}, through a hook in {}.",
            one_line(&file)
        ));
        tell("Start a new session and use it. Ctrl-C ends the recording.\n");
    }

    pub fn show(&mut self, mut arrival: Arrival) -> anyhow::Result<()> {
        // OpenCode's plugin hands over every event.
        let Some(count) = self.counts.get_mut(arrival.event.as_str()) else { return Ok(()) };
        *count += 1;
        if self.json {
            return Ok(writeln!(std::io::stdout(), "{}", serde_json::to_string(&arrival)?)?);
        }
        let mut out = terminal::stdout();
        let (time, event) = (time::local(arrival.time).time(), &arrival.event);
        let reading = self.as_rules_see(&arrival.payload);
        writeln!(out, "{time:.0} {STRONG}{event}{STRONG:#}  {ACCENT}{reading}{ACCENT:#}")?;
        let surroundings = self.describe_surroundings(&arrival);
        if surroundings != self.surroundings {
            writeln!(out, "{FAINT}{}{FAINT:#}", one_line(&surroundings))?;
            self.surroundings = surroundings;
        }
        shorten(&mut arrival.payload);
        Ok(writeln!(out, "{}\n", plain(&format!("{:#}", arrival.payload)))?)
    }

    /// The names by which a rule picks this event out.
    fn as_rules_see(&self, payload: &Value) -> String {
        match agents::decode(self.agent, payload.to_string().as_bytes()) {
            Ok(Some(request)) => {
                let tool = request.action.tool.map(|call| format!(", when.tool = {:?}", call.name));
                format!("on = \"{}\"{}", request.action.event, tool.unwrap_or_default())
            }
            Ok(None) => "no rule acts on this".into(),
            Err(unreadable) => format!("rules cannot read this: {}", one_line(&unreadable.problem)),
        }
    }

    fn describe_surroundings(&self, arrival: &Arrival) -> String {
        let variables = match &arrival.variables[..] {
            [] => "no variable of the agent's".to_owned(),
            names => names.join(" "),
        };
        format!("The hook starts in {} with {variables}", arrival.folder)
    }

    /// A probe that heard nothing has shown nothing.
    pub fn end(self) -> Status {
        let (came, missing): (Vec<_>, Vec<_>) = self.counts.iter().partition(|(_, n)| **n > 0);
        tell("The recording hook is removed.");
        if came.is_empty() {
            tell(&format!(
                "{CAUTION}COULD NOT VERIFY{CAUTION:#}: {} sent nothing.",
                self.agent.title()
            ));
            self.agent.advice(self.scope).for_each(tell);
            return Status::CouldNotVerify;
        }
        let came: Vec<_> = came.iter().map(|(event, count)| format!("{event} {count}")).collect();
        tell(&format!("Arrived: {}.", came.join(", ")));
        let missing: Vec<_> = missing.iter().map(|(event, _)| **event).collect();
        if !missing.is_empty() {
            tell(&format!("Never came: {}.", missing.join(", ")));
        }
        Status::Holds
    }
}

pub fn swept(sites: &[Site], was_asked: bool, places: &Places) {
    for site in sites {
        let file = places.show(&site.settings);
        tell(&format!("Removed the hook that an earlier probe left in {}.", one_line(&file)));
    }
    if sites.is_empty() && was_asked {
        tell("No probe has left anything behind.");
    }
}

/// The terminal may be gone, and the hook must be removed all the same.
fn tell(text: &str) {
    writeln!(anstream::stderr(), "{text}").ok();
}

fn shorten(value: &mut Value) {
    match value {
        Value::String(text) => {
            if let Some((end, _)) = text.char_indices().nth(SHOWN_CHARACTERS) {
                *text = format!("{}… ({} more bytes)", &text[..end], text.len() - end);
            }
        }
        Value::Array(items) => items.iter_mut().for_each(shorten),
        Value::Object(fields) => fields.values_mut().for_each(shorten),
        _ => {}
    }
}
