//! What keeps rules from acting once hookwright is called.

use std::path::Path;

use hookwright_rules::Origin;
use rustix::fs::{Access, access};

use crate::doctor::{Code, Finding};
use crate::journal;
use crate::places::Places;
use crate::rulebook::{LoadError, Rulebook, Standing};
use crate::switch::{self, Switches};

pub fn check(places: &Places, book: &Rulebook) -> Vec<Finding> {
    let mut findings: Vec<_> = book.errors.iter().map(broken_file).collect();
    findings.extend(switched_off(places));
    findings.extend(untrusted(places, book));
    findings.extend(unwritable_state(places));
    findings
}

fn broken_file(error: &LoadError) -> Finding {
    let consequence = match error.has_last_good {
        true => "Its last good rules stay in force.",
        false => "Agents are denied every call but reading and repairing it.",
    };
    let help = error.mistake.help.as_ref().map(|help| format!(" ({help})")).unwrap_or_default();
    Finding::new(Code::RuleFile, &error.file, error.mistake.line)
        .says(format!("The file does not load: {}{help}. {consequence}", error.mistake.message))
        .fix("Correct it, and run `hookwright test`.")
}

fn switched_off(places: &Places) -> Vec<Finding> {
    let finding = || Finding::new(Code::SwitchedOff, &places.rule_file(), 1).warning();
    let by_command = Switches::load(places).off.into_iter();
    let by_command =
        by_command.map(|it| finding().says(format!("{it}.")).fix("Run `hookwright on`."));
    let by_variable = switch::is_off_by_environment().then(|| {
        finding()
            .says("HOOKWRIGHT=off is set, so no rule acts in an agent that starts from this shell.")
            .fix("Run `unset HOOKWRIGHT`.")
    });
    by_command.chain(by_variable).collect()
}

fn untrusted(places: &Places, book: &Rulebook) -> Option<Finding> {
    let names: Vec<_> = book.untrusted().iter().map(|item| format!("`{}`", item.name)).collect();
    let mut rules = book.entries.iter().filter(|entry| entry.origin == Origin::Project);
    let first = rules.find(|entry| entry.standing == Standing::Untrusted);
    let finding =
        Finding::new(Code::NotTrusted, &places.rule_file(), first.map_or(1, |it| it.rule.line))
            .says(format!("hookwright skips what you have not trusted: {}.", names.join(", ")))
            .fix("Review it with `hookwright trust`.");
    (!names.is_empty()).then(|| finding.warning())
}

fn unwritable_state(places: &Places) -> Option<Finding> {
    let journal = journal::folder(places);
    let nearest = journal.ancestors().find(|folder| folder.exists()).unwrap_or(Path::new("/"));
    let finding = Finding::new(Code::StateFolder, nearest, 1)
        .says(
            "hookwright cannot write its state here. Rules still refuse, but there is no journal, \
             no marker is set and no turn is held.",
        )
        .fix("Make it a folder that you can write to, or set XDG_STATE_HOME to one.");
    (!nearest.is_dir() || access(nearest, Access::WRITE_OK).is_err()).then(|| finding.warning())
}
