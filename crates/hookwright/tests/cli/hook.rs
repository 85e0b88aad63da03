//! `hookwright hook`.
