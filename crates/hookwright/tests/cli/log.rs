//! `hookwright log`.
