//! `hookwright init`.
