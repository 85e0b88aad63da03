//! Times and durations, as people give them on the command line.

use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Span, SpanRelativeTo, Timestamp};

/// A time ago (`7d`), a local date with or without a time, or an exact instant.
pub fn parse(text: &str) -> Result<Timestamp, &'static str> {
    let zone = TimeZone::system();
    let local = || zone.to_timestamp(text.parse::<DateTime>().ok()?).ok();
    let ago = || {
        let now = Timestamp::now().to_zoned_datetime(zone.clone());
        Some(now.checked_sub(text.parse::<Span>().ok()?.abs()).ok()?.timestamp())
    };
    let time = text.parse().ok().or_else(local).or_else(ago);
    time.ok_or("give a time ago such as 90m, 7d, 2w or 3mo, or a date such as 2027-01-31")
}

pub fn duration(text: &str) -> Result<SignedDuration, &'static str> {
    let span =
        text.parse::<Span>().and_then(|span| span.to_duration(SpanRelativeTo::days_are_24_hours()));
    span.ok()
        .filter(SignedDuration::is_positive)
        .ok_or("expected a time such as 30s, 10m, 2h or 1d")
}

pub fn local(time: Timestamp) -> DateTime {
    TimeZone::system().to_datetime(time)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_ago_dates_and_instants_are_read() {
        let hours_ago = |text| parse(text).unwrap().duration_until(Timestamp::now()).as_hours();
        assert_eq!(["90m", "36h", "2 hours ago"].map(hours_ago), [1, 36, 2]);
        assert!((335..=337).contains(&hours_ago("2w")));
        assert_eq!(local(parse("2027-01-31").unwrap()).to_string(), "2027-01-31T00:00:00");
        assert_eq!(parse("1970-01-01T01:00:05+01:00").unwrap().as_second(), 5);
        assert!(["", "7", "soon", "2027-02-30", "99999y"].iter().all(|text| parse(text).is_err()));
    }
}
