//! Tests of the library through its public interface, each in a throw-away home and project.

#[path = "../../examples/agent/agent.rs"]
mod agent;
#[path = "../../examples/agent/everyday.rs"]
mod everyday;
mod support;

mod agent_loop;
mod claude;
mod embedding;
mod everyday_hooks;
mod permissions;
mod plugins;
mod unruly_hooks;
mod waibee;
