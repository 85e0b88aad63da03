#!/bin/sh
# Refuses to change a migration or an environment file. TOOL_INPUT is compact JSON.
path=$(printf '%s\n' "$TOOL_INPUT" | sed -n 's/.*"file_path":"\([^"]*\)".*/\1/p')
case "/$path" in
*/migrations/* | */.env)
    echo "$path is protected. Ask the person to change it." >&2
    exit 2
    ;;
esac
