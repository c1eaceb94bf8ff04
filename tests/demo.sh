#!/usr/bin/env bash
# Plays a host's part against the real binary, in a scratch home that is removed afterwards.
# Usage: demo.sh PLANGUARD
set -euo pipefail
binary=${1:?give the path of planguard}

scratch=$(cd "$(mktemp -d)" && pwd -P)
watcher=
finish() {
  [[ -z $watcher ]] || { kill "$watcher" && wait "$watcher"; } || true
  rm -rf "$scratch"
}
trap finish EXIT
export HOME=$scratch
unset XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME PLANGUARD_AGENT
mkdir -p "$HOME/shop/src"
cd "$HOME/shop"
echo 'int main(void) { return 0; }' >src/main.c
printf 'plans:\n  directory: docs/plans\nhandoff:\n  require: approved\n  gate: planned\nwatch:\n  autostart: false\n' >.planguard.yaml

step() { printf '\n== %s\n' "$*"; }
tidy() { sed -e "s|$scratch|~|g" -e 's/^/   /'; }
run() {
  echo "   \$ planguard $*"
  "$binary" "$@" 2>&1 | tidy
}
# expect STATUS COMMAND...
expect() {
  local status=0
  "${@:2}" || status=$?
  ((status == $1)) || { echo "The demo failed: expected exit $1, got $status" >&2 && exit 1; }
}
# hook AGENT EVENT [MORE JSON]
hook() {
  printf '{"event": "%s", "agent": "%s", "session": {"id": "ses_demo", "slug": "add-cache"}%s}' "$2" "$1" "${3:-}" |
    "$binary" hook
}
try_write() {
  hook "$1" tool ", \"tool\": \"write\", \"input\": {\"path\": \"$2\"}" 2>/dev/null |
    sed -E 's/^\{"decision":"([a-z]+)","reason":"(.*)","rule".*/\1: \2/' | tidy
}
context() { hook "$1" context | sed -E 's/^\{"context":"(.*)","plan_file".*/\1/; s/\\n/\n/g; s/\\"/"/g' | tidy; }
await_event() {
  for _ in {1..200}; do
    [[ $("$binary" events) != *"\"$1\""* ]] || return 0
    sleep 0.05
  done
  return 1
}

step "A session starts in Plan. The policy keeps plans in docs/plans, and the model is told:"
context plan
plan=$("$binary" plans path --session ses_demo)
"$binary" watch >/dev/null 2>&1 &
watcher=$!

step "Plan tries to write src/main.c"
expect 2 try_write plan src/main.c

step "Plan writes its plan"
expect 0 try_write plan "$plan"
mkdir -p "$(dirname "$plan")"
printf '# Add a cache\n\n- [ ] Measure\n- [ ] Cache lookups\n' >"$plan"

step "The watcher records it"
expect 0 await_event plan.changed
run plans history --session ses_demo

step "The user switches to Build without approving. The gate holds it"
expect 2 try_write build src/main.c
run status

step "The user reads the plan and approves it, with a note"
run plans show --session ses_demo
run plans approve --session ses_demo 'Keep it small'
expect 0 await_event handoff

step "Build is released, and is told:"
context build

step "Build may write src/main.c"
expect 0 try_write build src/main.c

step "What happened"
run events
