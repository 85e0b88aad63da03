//! `hookwright doctor`.
