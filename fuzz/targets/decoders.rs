//! Any bytes are decoded or refused without a panic, by each agent, and can then be answered.

#![no_main]

use hookwright::agents::{Agent, decode, encode, notice};
use hookwright_rules::{Decision, file_accesses};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for agent in Agent::ALL {
        let answer = match decode(agent, bytes) {
            Ok(Some(request)) => {
                if let Some(call) = &request.action.tool {
                    file_accesses(call, &request.action.cwd);
                }
                encode(&request, Decision::default())
            }
            Ok(None) => notice(agent, None),
            Err(unreadable) => notice(unreadable.agent, Some(&unreadable.problem)),
        };
        assert!(answer.is_empty() || serde_json::from_str::<serde_json::Value>(&answer).is_ok());
    }
});
