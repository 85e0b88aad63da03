//! Writing a change to a settings file, together with what Codex records about that file.

use anyhow::Context;
use hookwright_runtime::edit::{Hook, HookFile, HookId};

use super::{Change, paired_save};
use crate::agents::Agent;
use crate::agents::codex::trust::{Entry, Records};
use crate::discovery::{Registration, Source};
use crate::places::Places;

pub fn open(source: &Source) -> anyhow::Result<HookFile> {
    let shape =
        source.shape.json().with_context(|| format!("{} is not JSON", source.path.display()))?;
    Ok(HookFile::open(&source.path, shape)?)
}

pub fn change(
    places: &Places,
    source: &Source,
    ids: &[HookId],
    change: Change,
) -> anyhow::Result<()> {
    let mut file = open(source)?;
    let before = file.hooks();
    // Backwards, because the id of a hook depends on its identical twins before it.
    for id in ids.iter().rev() {
        match change {
            Change::Enable => file.enable(id)?,
            Change::Disable => file.disable(id)?,
            Change::Remove => file.remove(id)?,
        }
    }
    save(places, source, &mut file, |records, mut after| {
        // For the same reason, those that are left go by the ids that they had.
        let left = before.iter().filter(|hook| change != Change::Remove || !ids.contains(&hook.id));
        after.iter_mut().zip(left).for_each(|(hook, old)| hook.id = old.id.clone());
        records.follow(&source.path, &before, &after)?;
        let enabled =
            after.iter().filter(|hook| change == Change::Enable && ids.contains(&hook.id));
        let mut entries = enabled.filter_map(|hook| Entry::of(&source.path, hook));
        entries.try_for_each(|entry| records.set_enabled(&entry, true))
    })
}

/// Saves `file`. If it is Codex's, `record` brings the trust records in line with its new hooks.
pub fn save(
    places: &Places,
    source: &Source,
    file: &mut HookFile,
    record: impl FnOnce(&mut Records, Vec<Hook>) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    if source.agent != Agent::Codex {
        return Ok(file.save()?);
    }
    let mut records = Records::open(places)?;
    record(&mut records, file.hooks())?;
    paired_save::save(places, (file.file(), file.text()), (records.file(), &records.text()))
}

pub fn switch_in_codex(
    places: &Places,
    entry: &Registration,
    change: Change,
) -> anyhow::Result<()> {
    let mut records = Records::open(places)?;
    entry.with_codex_entry(|entry| records.set_enabled(entry, change == Change::Enable))?;
    records.save()
}
