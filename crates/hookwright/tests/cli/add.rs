//! `hookwright add`.
