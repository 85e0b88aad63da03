//! An embeddable runtime for the settings.json hooks of coding agents.
