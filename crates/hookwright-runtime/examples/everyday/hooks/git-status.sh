#!/bin/sh
# Gives the model `git status` with each prompt. Context must be JSON, so the text is escaped.
status=$(git status --short --branch 2>/dev/null) || exit 0
escaped=$(printf '%s\n' "$status" | sed 's/[\\"]/\\&/g' | awk '{ printf "%s\\n", $0 }')
printf '{"hookSpecificOutput": {"additionalContext": "git status:\\n%s"}}' "$escaped"
