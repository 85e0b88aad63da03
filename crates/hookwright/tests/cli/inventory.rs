//! `hookwright inventory`.
