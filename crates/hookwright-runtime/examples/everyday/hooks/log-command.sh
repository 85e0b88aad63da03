#!/bin/sh
# Logs every shell command, in a file that only its owner can read.
umask 077
printf '%s %s %s\n' "$TIMESTAMP" "$SESSION_ID" "$TOOL_INPUT" >>"$PROJECT_DIR/commands.log"
