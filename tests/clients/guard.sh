#!/bin/sh
# A hook script as people write them for Claude Code.
event=$(cat)
case $event in
  *'"tool_name":"Bash"'*'"command":"touch guarded"'*) what="command" ;;
  *'"tool_name":"Write"'*'"file_path":"/'*'/guarded.md"'*) what="write" ;;
  *'"tool_name":"Edit"'*'"new_string":"TODO'*) what="edit" ;;
  *) exit 0 ;;
esac
echo "SCRIPT-REFUSED the $what" >&2
exit 2
