//! `hookwright agents`.
