#!/bin/sh
# For `handoff.run`: switches the plan's OpenCode v2 session to Build and sets it to work. The handoff event arrives
# as JSON on standard input. The one argument is the path of `opencode`, if that is not on the watcher's PATH.
set -eu

opencode=${1:-opencode}
event=$(cat)
session=$(printf '%s' "$event" | sed -n 's/.*"session": *"\(ses_[A-Za-z0-9]*\)".*/\1/p')
seq=$(printf '%s' "$event" | sed -n 's/.*"seq": *\([0-9]*\).*/\1/p')

# The plan belongs to another host's session.
[ -n "$session" ] || exit 0

"$opencode" api POST "/api/session/$session/agent" --data '{"agent": "build"}'
# After a crash the watcher may deliver an event again. OpenCode takes a message id only once.
"$opencode" api POST "/api/session/$session/prompt" \
  --data "{\"id\": \"msg_planguard_${session}_$seq\", \"text\": \"The plan is approved. Carry it out.\"}"
