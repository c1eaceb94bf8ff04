#!/bin/sh
# Installs the packed npm files outside the checkout, without a registry, and upgrades them under a wired project.
# Prints the native binary that the hooks call.
#
#   tests/package/npm.sh TARBALL FOLDER global|local
set -eu

pack=$(dirname "$0")/../../packaging/npm/pack.sh
place=$2
export HOME="$place/home" npm_config_update_notifier=false
unset XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME CLAUDE_CONFIG_DIR
mkdir -p "$HOME/project/.git"

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# Each version's binary ends in its number, by which a test tells them apart.
install_version() {
  mkdir -p "$place/$2/tree"
  tar -xzf "$1" -C "$place/$2/tree"
  echo "version $2" >>"$(echo "$place/$2"/tree/*/bin/planguard)"
  tar -czf "$place/$2/$(basename "$1")" -C "$place/$2/tree" "$(ls "$place/$2/tree")"
  "$pack" "$place/$2/$(basename "$1")" "$place/$2" "$2" >/dev/null
  npm install --offline --no-audit --no-fund --loglevel=error --location="$location" --prefix "$place/prefix" "$place/$2"/*.tgz >/dev/null
}

hook_binary() {
  node -p 'JSON.parse(fs.readFileSync(process.argv[1])).hooks.PreToolUse[0].hooks[0].command.replace(/ hook .*/, "")' \
    "$HOME/project/.claude/settings.local.json"
}

planguard() { (cd "$HOME/project" && "$launcher" "$@"); }

case $3 in
  global) location=global launcher=$place/prefix/bin/planguard ;;
  *) location=project launcher=$place/prefix/node_modules/.bin/planguard ;;
esac

install_version "$1" 1.0.0
! find "$place/prefix" -name package.json -path '*/node_modules/*' -exec grep -l '"scripts"' {} + >&2 || fail "a package has scripts"
status=0
planguard check --agent plan src/a.c >/dev/null || status=$?
[ $status = 2 ] || fail "the launcher turned a denial into the status $status"
planguard init --host claude >/dev/null
binary=$(hook_binary)
[ "$(head -c 4 "$binary" | tail -c 3)" = ELF ] || fail "the hook calls $binary, which is not the native binary"

install_version "$1" 1.0.1
# Only a copy waits for the next command.
[ "$3" = global ] || planguard status >/dev/null
[ "$(tail -c 14 "$binary")" = "version 1.0.1" ] || fail "the upgrade did not reach $binary"
report=$(planguard doctor) || fail "after the upgrade, doctor says: $report"
[ "$3" = global ] || rm -rf "$place/prefix"
"$binary" --version >/dev/null
echo "$binary"
