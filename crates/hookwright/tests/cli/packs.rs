//! `hookwright packs`.
