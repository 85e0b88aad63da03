#!/bin/sh
# Refuses a write that holds a key. It reads standard input, which is whole even for a huge file.
if grep -Eq 'AKIA[0-9A-Z]{16}|BEGIN [A-Z ]*PRIVATE KEY'; then
    echo "That text holds a key. Read it from the environment instead." >&2
    exit 2
fi
