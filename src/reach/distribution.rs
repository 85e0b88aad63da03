//! A set of measurements, summed up for a chart.

use serde::Serialize;

#[derive(Debug, Default, Serialize)]
pub struct Distribution {
    pub count: u64,
    pub total: u64,
    pub median: Option<u64>,
    pub p90: Option<u64>,
    pub p99: Option<u64>,
    pub max: Option<u64>,
    pub buckets: Vec<Bucket>,
}

/// The values up to and including `up_to` that are in no earlier bucket.
#[derive(Debug, PartialEq, Serialize)]
pub struct Bucket {
    pub up_to: u64,
    pub count: u64,
}

impl Distribution {
    pub fn of(mut values: Vec<u64>) -> Self {
        values.sort_unstable();
        let percentile =
            |rank: usize| values.get((values.len() * rank).div_ceil(100).checked_sub(1)?).copied();
        let mut buckets = Vec::new();
        let mut rest = &values[..];
        let mut up_to = rest.first().map_or(0, |&least| round_up(least));
        while !rest.is_empty() {
            let count = rest.partition_point(|&value| value <= up_to);
            buckets.push(Bucket { up_to, count: count as u64 });
            (rest, up_to) = (&rest[count..], round_up(up_to.saturating_add(1)));
        }
        Self {
            count: values.len() as u64,
            total: values.iter().copied().fold(0, u64::saturating_add),
            median: percentile(50),
            p90: percentile(90),
            p99: percentile(99),
            max: percentile(100),
            buckets,
        }
    }
}

/// The next of 1, 2, 5, 10, 20, 50 and so on.
fn round_up(value: u64) -> u64 {
    let steps = (0..19).flat_map(|power| [1, 2, 5].map(|digit| digit * 10u64.pow(power)));
    steps.into_iter().find(|&step| step >= value).unwrap_or(u64::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_values_that_occurred() {
        let spread = Distribution::of((1..=200).rev().collect());
        assert_eq!(
            [spread.median, spread.p90, spread.p99, spread.max],
            [100, 180, 198, 200].map(Some)
        );
        assert_eq!(Distribution::of(Vec::new()).median, None);
    }

    #[test]
    fn buckets_run_without_gaps_from_the_least_value_to_the_greatest() {
        let buckets = Distribution::of(vec![15, 20, 101]).buckets;
        let rows: Vec<_> = buckets.iter().map(|bucket| (bucket.up_to, bucket.count)).collect();
        assert_eq!(rows, [(20, 2), (50, 0), (100, 0), (200, 1)]);
        assert_eq!(Distribution::of(vec![0, u64::MAX]).buckets.last().unwrap().count, 1);
    }
}
