//! `hookwright install`.
