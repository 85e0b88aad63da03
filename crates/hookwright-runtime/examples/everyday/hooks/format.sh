#!/bin/sh
# Formats the file that was just written. It runs detached, so the agent does not wait.
path=$(printf '%s\n' "$TOOL_INPUT" | sed -n 's/.*"file_path":"\([^"]*\)".*/\1/p')
case "$path" in
*.rs) rustfmt -- "$path" ;;
*.go) gofmt -w -- "$path" ;;
*.py) ruff format -- "$path" ;;
esac
