//! Numbers for the recipes, from the person's own history.

use super::distribution::Distribution;
use super::tally::Tally;
use super::{Query, count};
use crate::places::Places;

/// With fewer measurements, a percentile is no better than a guess.
const ENOUGH: u64 = 10;
/// What takes longer is worth sending to the background.
const LONGEST_SHORT_CHECK_MS: u64 = 60_000;
const ENOUGH_RUNS: u64 = 3;
/// A narrower window would cut most source files in two.
const FEWEST_LINES: u64 = 100;

/// `None` where the history holds too little.
#[derive(Debug, Default, PartialEq)]
pub struct Thresholds {
    pub read_lines: Option<Threshold>,
    pub context_tokens: Option<Threshold>,
    pub short_check_seconds: Option<Threshold>,
    /// Commands, as `runs` patterns, that were sent to the background and soon ended.
    pub short_checks: Vec<String>,
}

#[derive(Debug, PartialEq)]
pub struct Threshold {
    pub value: u64,
    /// A clause that says where the value comes from.
    pub basis: String,
}

impl Thresholds {
    /// From this project's history, or from every project's if that yields nothing.
    pub fn measure(places: &Places) -> Self {
        let measured = [false, true].into_iter().filter_map(|all_projects| {
            count(places, &[], &Query { all_projects, ..Query::default() }).ok()
        });
        measured.map(Self::of).find(|found| *found != Self::default()).unwrap_or_default()
    }

    fn of(tally: Tally) -> Self {
        let is_short = |times: &[u64]| {
            let times = Distribution::of(times.to_vec());
            times.count >= ENOUGH_RUNS && times.p90 <= Some(LONGEST_SHORT_CHECK_MS)
        };
        let checks = tally.background_ms.into_iter();
        let (short_checks, times): (_, Vec<_>) =
            checks.filter(|(command, times)| !command.is_empty() && is_short(times)).unzip();
        let seconds = times.into_iter().flatten().map(|time| time.div_ceil(1000)).collect();
        let lines = tally.lines_per_read;
        Self {
            read_lines: Threshold::of(lines, ENOUGH, "reads returned", "lines")
                .map(|it| Threshold { value: it.value.max(FEWEST_LINES), ..it }),
            context_tokens: Threshold::of(
                tally.context_tokens,
                ENOUGH,
                "prompts came with",
                "tokens",
            ),
            short_check_seconds: Threshold::of(
                seconds,
                ENOUGH_RUNS,
                "short background runs took",
                "seconds",
            ),
            short_checks,
        }
    }
}

impl Threshold {
    /// The 90th percentile, rounded up to two figures.
    fn of(values: Vec<u64>, enough: u64, what: &str, unit: &str) -> Option<Self> {
        let Distribution { count, p90, .. } = Distribution::of(values);
        let p90 = p90.filter(|_| count >= enough)?.max(1);
        let value = p90.checked_next_multiple_of(10u64.pow(p90.ilog10().saturating_sub(1)))?;
        Some(Self { value, basis: format!("9 in 10 of your {count} {what} at most {p90} {unit}") })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thresholds_come_only_from_enough_history() {
        let mut tally = Tally {
            lines_per_read: (1..=10).map(|step| step * 137).collect(),
            context_tokens: vec![90_000; 9],
            ..Tally::default()
        };
        tally.background_ms.insert("cargo test".into(), vec![4_000, 9_100, 6_000]);
        tally.background_ms.insert("cargo build".into(), vec![4_000, 200_000, 300_000]);
        tally.background_ms.insert("make".into(), vec![1_000]);
        let found = Thresholds::of(tally);
        let basis = "9 in 10 of your 10 reads returned at most 1233 lines".to_owned();
        assert_eq!(found.read_lines, Some(Threshold { value: 1300, basis }));
        assert_eq!(found.context_tokens, None);
        assert_eq!(found.short_check_seconds.unwrap().value, 10);
        assert_eq!(found.short_checks, ["cargo test"]);
    }
}
