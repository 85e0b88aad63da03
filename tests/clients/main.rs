//! The real agents, each driven by a scripted model with no account and no network.
//!
//! ```sh
//! HOOKWRIGHT_CLIENTS=DIR cargo test --test clients -- --ignored
//! ```
//!
//! `DIR` is the npm prefix that holds the clients; `docs/agents.md` says how to fill it.

#![cfg(target_os = "linux")]

mod harness;

#[path = "../cli/support.rs"]
#[allow(dead_code, reason = "shared with the tests of the command line")]
mod support;

mod described;
mod manager;
mod registrations;
#[path = "../cli/running.rs"]
mod running;

#[macro_use]
mod scenario;
mod replay;
mod verifying;
