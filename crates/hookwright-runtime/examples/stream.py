#!/usr/bin/env python3
"""Give an agent written in Python hooks, through one long-lived `hookwright run --stream`.

Run it in a project as `stream.py 'echo hello'`. Further arguments go to `hookwright run`.
"""

import json
import subprocess
import sys
from typing import Any, Literal, TypedDict, cast

Outcome = TypedDict(
    "Outcome",
    {
        "decision": Literal["none", "allow", "ask", "defer", "deny"],
        "reason": str | None,
        "updatedInput": dict[str, Any] | None,
        "updatedToolOutput": Any,
        "additionalContext": list[str],
        "continue": bool,
        "stopReason": str | None,
        "warnings": list[str],
    },
)


def dispatch(runtime: subprocess.Popen[bytes], name: str, **fields: object) -> Outcome:
    """Send one event, and act on the fields that mean the same for every event."""
    assert runtime.stdin and runtime.stdout
    event = {"hook_event_name": name, "session_id": "example", **fields}
    runtime.stdin.write(json.dumps(event).encode() + b"\n")
    runtime.stdin.flush()
    outcome = cast("Outcome", json.loads(runtime.stdout.readline()))
    for warning in outcome["warnings"]:
        print("person |", warning)
    for context in outcome["additionalContext"]:
        print(" model |", context)
    if not outcome["continue"]:
        sys.exit(outcome["stopReason"] or "A hook stopped the agent.")
    return outcome


def call_shell(runtime: subprocess.Popen[bytes], command: str) -> str:
    """Make one tool call, and return what the model is told."""
    call = {"command": command}
    before = dispatch(runtime, "PreToolUse", tool_name="Bash", tool_input=call)
    if before["decision"] not in ("none", "allow"):
        return f"Not run ({before['decision']}): {before['reason']}"
    if before["updatedInput"] is not None:
        call = before["updatedInput"]
    result = subprocess.getoutput(call["command"])
    after = dispatch(runtime, "PostToolUse", tool_name="Bash", tool_input=call, tool_response=result)
    if after["updatedToolOutput"] is not None:
        result = str(after["updatedToolOutput"])
    return f"{result}\n{after['reason']}" if after["decision"] == "deny" else result


def main() -> None:
    command = ["hookwright", "run", "--stream", *sys.argv[2:]]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as runtime:
        print(" model |", call_shell(runtime, sys.argv[1]))


if __name__ == "__main__":
    main()
