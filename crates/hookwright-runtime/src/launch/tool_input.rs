//! Fitting a tool's input into one environment variable, as JSON that is still valid.

use serde::{Serialize, Serializer};
use serde_json::Value;

/// Strings are cut no shorter than this before lists and objects start to lose items.
const SHORTEST_STRING: usize = 128;
/// A path is kept whole, up to the longest that the system allows.
const LONGEST_PATH: usize = 4096;

/// `input` as compact JSON of at most `limit` bytes, and whether anything had to go.
pub(super) fn fit(input: &Value, limit: usize) -> (String, bool) {
    let mut buffer = vec![0; limit];
    let mut write = |string, items| {
        let mut room = buffer.as_mut_slice();
        serde_json::to_writer(&mut room, &Cut { value: input, string, items }).ok()?;
        let length = limit - room.len();
        String::from_utf8(buffer[..length].to_vec()).ok()
    };
    if let Some(whole) = write(usize::MAX, usize::MAX) {
        return (whole, false);
    }
    let shortened = largest(SHORTEST_STRING, limit, |string| write(string, usize::MAX))
        .or_else(|| largest(0, limit, |items| write(SHORTEST_STRING, items)));
    (shortened.unwrap_or_else(|| "{}".to_owned()), true)
}

/// What `attempt` gives for the largest size in `low..high` at which it succeeds.
fn largest<T>(
    mut low: usize,
    mut high: usize,
    mut attempt: impl FnMut(usize) -> Option<T>,
) -> Option<T> {
    let mut best = attempt(low)?;
    while low + 1 < high {
        let middle = low.midpoint(high);
        match attempt(middle) {
            Some(fitted) => (low, best) = (middle, fitted),
            None => high = middle,
        }
    }
    Some(best)
}

/// A value with at most `string` bytes of each string, and `items` of each list or object.
#[derive(Clone, Copy)]
struct Cut<'a> {
    value: &'a Value,
    string: usize,
    items: usize,
}

impl Serialize for Cut<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.value {
            Value::String(text) => {
                text[..text.floor_char_boundary(self.string)].serialize(serializer)
            }
            Value::Array(values) => serializer
                .collect_seq(values.iter().take(self.items).map(|value| Self { value, ..*self })),
            Value::Object(fields) => {
                let fields = fields.iter().enumerate();
                serializer.collect_map(fields.filter_map(|(index, (name, value))| {
                    let is_path = name.ends_with("path") || name.ends_with("Path");
                    let string = self.string.max(if is_path { LONGEST_PATH } else { 0 });
                    (is_path || index < self.items)
                        .then_some((name, Self { value, string, ..*self }))
                }))
            }
            other => other.serialize(serializer),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    const LIMIT: usize = 10_000;

    fn shortened(input: &Value) -> Value {
        let (text, truncated) = fit(input, LIMIT);
        assert!(truncated && text.len() <= LIMIT);
        serde_json::from_str(&text).unwrap()
    }

    #[test]
    fn input_that_just_fits_is_whole() {
        let input = json!("x".repeat(LIMIT - 2));
        assert_eq!(fit(&input, LIMIT), (input.to_string(), false));
        assert!(fit(&input, LIMIT - 1).1);
    }

    #[test]
    fn only_the_longest_strings_lose_their_ends() {
        let input = json!({ "old": "é\n\"".repeat(LIMIT), "new": "y".repeat(2000), "all": true });
        let fitted = shortened(&input);
        assert!(input["old"].as_str().unwrap().starts_with(fitted["old"].as_str().unwrap()));
        assert_eq!((&fitted["new"], &fitted["all"]), (&input["new"], &input["all"]));
    }

    #[test]
    fn a_path_survives_any_number_of_small_items() {
        let path = "deep/".repeat(200);
        let edits = vec![json!({ "old": "a", "new": "b" }); LIMIT];
        assert_eq!(shortened(&json!({ "edits": edits, "file_path": path }))["file_path"], path);
        let huge_name = "k".repeat(LIMIT);
        assert_eq!(shortened(&json!({ huge_name: 1, "path": path })), json!({ "path": path }));
    }
}
