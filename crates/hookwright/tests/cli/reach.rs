//! `hookwright reach`.
