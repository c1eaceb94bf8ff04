#!/bin/sh
# Prints the C++ functions that the usual verdicts run, and the C library's objects, for cmake/hook_functions.txt.
#
#   tests/bench/hook_order.sh PLANGUARD
set -eu

planguard=$(realpath "$1")
HOME=$(mktemp -d)
trap 'rm -rf "$HOME"' EXIT
unset XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME
mkdir -p "$HOME/.config/planguard" "$HOME/shop/src" "$HOME/shop/docs/plans"
cd "$HOME/shop"
git init -q
echo 'watch: {autostart: false}' >"$HOME/.config/planguard/policy.yaml"
echo '{plans: {directory: docs/plans, filename: "{session}.md"}, handoff: {gate: planned}, agents: {"*": {deny: [.env, "*.pem"]}}}' >.planguard.yaml

# profile PAYLOAD [OPTION...]: the first call makes the session, which is not the usual case.
profile() {
  echo "$1" >"$HOME/payload"
  shift
  "$planguard" hook "$@" <"$HOME/payload" >/dev/null 2>&1 || true
  valgrind --tool=callgrind --demangle=no --compress-strings=no --callgrind-out-file="$HOME/profile.%p" \
    "$planguard" hook "$@" <"$HOME/payload" >/dev/null 2>&1 || true
}

# write SESSION AGENT FILE
write() {
  profile '{"event": "tool", "session": {"id": "'"$1"'"}, "agent": "'"$2"'", "tool": "write", "input": {"path": "'"$3"'"}}' --host opencode
}

write a plan docs/plans/a.md
write a plan src/a.c
echo '- [ ] Build it' >docs/plans/a.md
sleep 2 # A file that has just changed is read again at each call.
write a build src/a.c
write b build src/a.c
profile '{"session_id": "c", "permission_mode": "default", "hook_event_name": "PreToolUse", "tool_name": "Write",
  "tool_input": {"file_path": "'"$PWD"'/src/a.c"}}' --host claude

sed -n "s/'[0-9]*\$//; s/^fn=//p" "$HOME"/profile.* | sort -u >"$HOME/names"
# Valgrind has no vDSO, so it misses the code that sets one up.
printf '%s\n' _dl_new_object _dl_lookup_symbol_x _dl_setup_hash >>"$HOME/names"

# A function may have several names, and its section bears only one of them.
nm --defined-only "$planguard" >"$HOME/symbols"
awk 'FNR == 1 { pass++ } pass == 1 { runs[$0] } pass == 2 && $3 in runs { places[$1] }
  pass == 3 && $1 in places && $3 ~ /^(_Z|_GLOBAL__sub_I|__cxa_)/ { print $3 }' \
  "$HOME/names" "$HOME/symbols" "$HOME/symbols" | LC_ALL=C sort -u

libc=$(cc -print-file-name=libc.a)
nm -A --defined-only "$libc" "$(dirname "$libc")"/libm-*.a 2>/dev/null |
  awk -F '[: ]' 'NR == FNR { runs[$0]; next } $4 ~ /^[TtWi]$/ && $5 in runs { print $2 }' "$HOME/names" - | LC_ALL=C sort -u
