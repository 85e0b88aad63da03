//! `hookwright run`.
