//! `hookwright probe`.
