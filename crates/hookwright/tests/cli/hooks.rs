//! `hookwright hooks`.
