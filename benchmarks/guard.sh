#!/usr/bin/env bash
# The guard that people write by hand, as a yardstick.
command=$(jq -r '.tool_input.command // empty')
if echo "$command" | grep -qE 'rm -rf|git (reset --hard|push (-f|--force)|clean -f)|DROP TABLE'; then
    echo "Blocked: $command" >&2
    exit 2
fi
