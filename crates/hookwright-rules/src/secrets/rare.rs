//! One look for the phrases that few texts hold, in place of one look for each.

use std::sync::LazyLock;

use super::landmarks::Landmarks;
use super::{arguments, private_keys, urls};

pub fn phrases() -> impl Iterator<Item = &'static str> {
    let pairs = arguments::PHRASES.iter().chain(&private_keys::HEADERS);
    pairs
        .chain(&urls::SIGNING_PARAMETERS)
        .map(|(phrase, _)| *phrase)
        .chain([urls::SCHEME_END, urls::GO_ADDRESS])
}

/// The places in a text where some phrase starts, in order.
pub struct Rare<'a> {
    text: &'a [u8],
    places: Vec<usize>,
}

impl<'a> Rare<'a> {
    /// `None` if there are no such places.
    pub fn in_text(text: &'a [u8], landmarks: &Landmarks) -> Option<Self> {
        static ALL: LazyLock<Vec<&str>> = LazyLock::new(|| phrases().collect());
        let is_phrase = |&at: &usize| {
            let mut likely =
                ALL.iter().map(|it| it.as_bytes()).filter(|it| Some(&it[0]) == text.get(at));
            likely.any(|phrase| text[at..].starts_with(phrase))
        };
        let places: Vec<_> = landmarks.phrases().filter(is_phrase).collect();
        (!places.is_empty()).then_some(Self { text, places })
    }

    pub fn starts(&self, phrase: &str) -> impl Iterator<Item = usize> {
        self.places.iter().copied().filter(|&at| self.text[at..].starts_with(phrase.as_bytes()))
    }
}
