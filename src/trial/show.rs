//! A trial as a person reads it.

use std::fmt::{self, Display, Formatter};

use anstyle::Style;
use hookwright_rules::{Decision, Firing, Refusal, Verdict};

use super::{Trial, excerpt};
use crate::terminal::{ACCENT, BAD, CAUTION, FAINT, GOOD, STRONG, one_line, plain};

impl Display for Trial {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.show_decision(f, &self.decision)?;
        if !self.afterwards.is_empty() {
            writeln!(
                f,
                "\n{FAINT}Acts after the call{FAINT:#}: {}",
                one_line(&self.afterwards.join(", "))
            )?;
        }
        let untrusted: Vec<_> = self.book.untrusted().into_iter().map(|item| item.name).collect();
        if !untrusted.is_empty() {
            let names = untrusted.join(", ");
            writeln!(
                f,
                "\n{CAUTION}Skipped until `hookwright trust`{CAUTION:#}: {}",
                one_line(&names)
            )?;
        }
        if let Some(trusted) = &self.once_trusted {
            writeln!(f, "Once trusted:\n")?;
            self.show_decision(f, trusted)?;
        }
        if self.is_switched_off {
            writeln!(
                f,
                "\n{CAUTION}hookwright is off here{CAUTION:#}, so none of this is enforced."
            )?;
        }
        Ok(())
    }
}

impl Trial {
    fn show_decision(&self, f: &mut Formatter<'_>, decision: &Decision) -> fmt::Result {
        let mut blocks = 0;
        let mut gap = |f: &mut Formatter<'_>| {
            blocks += 1;
            if blocks > 1 { writeln!(f) } else { Ok(()) }
        };
        let mut fired: Vec<_> = decision.fired.iter().collect();
        fired.sort_by_key(|firing| std::cmp::Reverse(firing.refusal));
        for firing in &fired {
            gap(f)?;
            self.show_firing(f, firing)?;
        }
        if let Some(objection) =
            decision.objection.as_ref().filter(|_| fired.iter().all(|it| it.refusal.is_none()))
        {
            gap(f)?;
            writeln!(f, "{CAUTION}ASK{CAUTION:#}  {}", plain(&objection.reason))?;
        }
        if let Some(input) = &decision.input {
            let shown = input["command"].as_str().map_or_else(|| input.to_string(), str::to_owned);
            field(f, "Runs as", &shown)?;
        }
        for id in &decision.unknown {
            gap(f)?;
            self.heading(f, "UNDECIDED", CAUTION, id)?;
            let command = self.rule(id).and_then(|rule| rule.run.as_ref().or(rule.script.as_ref()));
            field(
                f,
                "Depends on",
                &command.map_or("git, which gave no answer".to_owned(), |it| {
                    format!("`{it}`, which `try` does not run")
                }),
            )?;
        }
        for warning in
            decision.warnings.iter().filter(|_| fired.iter().all(|it| it.verdict != Verdict::Warns))
        {
            gap(f)?;
            writeln!(f, "{CAUTION}WARN{CAUTION:#}  {}", plain(warning))?;
        }
        if blocks == 0 {
            writeln!(
                f,
                "{GOOD}PASS{GOOD:#}  No rule objects. The agent's own permissions decide."
            )?;
        }
        Ok(())
    }

    fn show_firing(&self, f: &mut Formatter<'_>, firing: &Firing) -> fmt::Result {
        let (label, style) = match (firing.refusal, firing.verdict) {
            (Some(Refusal::Deny), _) => ("DENY", BAD),
            (Some(Refusal::Ask), _) => ("ASK", CAUTION),
            (_, Verdict::Refuses | Verdict::Warns) => ("WARN", CAUTION),
            (_, Verdict::Rewrites) => ("REWRITE", ACCENT),
            (_, Verdict::Injects) => ("INJECT", ACCENT),
            (_, Verdict::Nudges) => ("NUDGE", ACCENT),
            (_, Verdict::Observes) => ("OBSERVE", ACCENT),
            (_, Verdict::Arms) => ("ARM", ACCENT),
        };
        self.heading(f, label, style, &firing.rule)?;
        let evidence = &firing.evidence;
        let command = self.action.tool.as_ref().and_then(|call| call.command());
        // After a rewrite, the spans may be those of the new line.
        if let Some(command) =
            command.filter(|_| self.decision.input.is_none() || firing.verdict == Verdict::Rewrites)
        {
            excerpt::write(f, command, &evidence.spans, style)?;
        }
        for loss in &evidence.losses {
            field(f, "Would lose", &loss.what)?;
        }
        if let Some(rule) = self.rule(&firing.rule) {
            if !rule.why.is_empty() && firing.message.as_ref() != Some(&rule.why) {
                field(f, "Why", &rule.why)?;
            }
            rule.marker.iter().try_for_each(|marker| field(f, "Sets marker", marker))?;
            rule.log.iter().try_for_each(|file| field(f, "Logs to", file))?;
            rule.run.iter().try_for_each(|run| field(f, "Would start", run))?;
        }
        let listener =
            if matches!(label, "ASK" | "WARN") { "To the person" } else { "To the model" };
        firing.message.iter().try_for_each(|message| field(f, listener, message))
    }

    fn heading(&self, f: &mut Formatter<'_>, label: &str, style: Style, id: &str) -> fmt::Result {
        let place = self.entry(id).and_then(|entry| Some((entry.file.as_ref()?, entry.rule.line)));
        let place = place.map_or("built in".to_owned(), |(file, line)| {
            format!("{}:{line}", self.places.show(file))
        });
        writeln!(
            f,
            "{style}{label}{style:#}  {STRONG}{}{STRONG:#}  {FAINT}({}){FAINT:#}",
            one_line(id),
            one_line(&place)
        )
    }
}

fn field(f: &mut Formatter<'_>, name: &str, text: &str) -> fmt::Result {
    writeln!(f, "  {FAINT}{name}:{FAINT:#} {}", plain(text).replace('\n', "\n    "))
}
