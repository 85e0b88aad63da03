//! `hookwright test`.
