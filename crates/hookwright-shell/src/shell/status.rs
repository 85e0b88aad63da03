//! Exit statuses, with a third value for those that cannot be told.

/// How a command ends, as far as can be told.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Status {
    Success,
    Failure,
    Unknown,
}

impl From<bool> for Status {
    fn from(success: bool) -> Self {
        if success { Self::Success } else { Self::Failure }
    }
}

impl std::ops::Not for Status {
    type Output = Self;

    fn not(self) -> Self {
        if self == Self::Unknown { self } else { (self == Self::Failure).into() }
    }
}

impl Status {
    pub fn and(self, other: Self) -> Self {
        if self == Self::Success || other == Self::Failure { other } else { self }
    }

    pub fn or(self, other: Self) -> Self {
        !(!self).and(!other)
    }
}
