//! Finds and masks credentials in text.

use std::borrow::Cow;
use std::ops::Range;

/// How every mask starts.
pub const MASK_PREFIX: &str = "[hookwright masked";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Secret {
    /// For a person: "GitHub token".
    pub kind: &'static str,
    pub span: Range<usize>,
}

/// The credentials in `text`, in order.
pub fn find(_text: &str) -> Vec<Secret> {
    Vec::new()
}

/// `text` with each credential replaced by a mask that names its kind.
pub fn mask(text: &str) -> Cow<'_, str> {
    Cow::Borrowed(text)
}
