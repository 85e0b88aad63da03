#!/bin/sh
# Tells the desktop that the turn has ended. It runs detached, so the agent does not wait.
case "$(uname)" in
Darwin) osascript -e 'display notification "The turn has ended." with title "Agent"' ;;
*) notify-send Agent "The turn has ended." ;;
esac
