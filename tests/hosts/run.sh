#!/bin/sh
# Runs the real-host tests with an empty environment, in a network namespace that has only loopback
# and a pid namespace that ends every process with the run, and with a /tmp of their own.
#
#   tests/hosts/run.sh [node --test options] [FILE...]   the given test files, or all of them
#   tests/hosts/run.sh --script FILE [ARG...]            a plain Node script, in the same isolation
#
# PLANGUARD names the binary under test (default: build/planguard). KEEP=1 keeps the scratch folders.
set -eu

here=$(cd "$(dirname "$0")" && pwd)
system_path=/usr/sbin:/usr/bin:/sbin:/bin

cannot_run() {
  if [ "${CI:-}" = true ]; then
    echo "FAILED: the host tests must run in CI, but $1" >&2
    exit 1
  fi
  echo "SKIPPED: the host tests, because $1" >&2
  exit 0
}

isolated() {
  [ "$(id -u)" = 0 ] || set -- --map-root-user "$@"
  env -i PATH="$system_path" unshare --net --pid --fork --mount-proc --kill-child "$@"
}

planguard=$(realpath -m "${PLANGUARD:-$here/../../build/planguard}")
[ "$(uname -sm)" = "Linux x86_64" ] || cannot_run "the pinned hosts are built for Linux on x86-64"
node=$(command -v node) || cannot_run "Node.js is not installed"
[ "$("$node" -p 'parseInt(process.versions.node) >= 18')" = true ] || cannot_run "Node.js is older than version 18"
[ -d "$here/../node_modules/@opencode" ] || cannot_run "the hosts are not installed (./dev test installs them)"
refusal=$(isolated ip link set lo up 2>&1) || cannot_run "this machine gives no private network namespace ($refusal)"

if [ "${1:-}" = --script ]; then
  shift
else
  case "$*" in
    *.js*) ;;
    *) set -- "$@" "$here"/*.test.js ;;
  esac
  set -- --test --test-reporter=spec --test-concurrency=2 "$@"
fi

# Not under /tmp: a confined shell treats projects in the temp directory as a special case.
scratch=$(mktemp -d /var/tmp/planguard-hosts.XXXXXX)
if [ "${KEEP:-}" = 1 ]; then
  echo "Scratch folders are kept in $scratch" >&2
else
  trap 'rm -rf "$scratch"' EXIT
  trap 'exit 130' INT TERM
fi

# Node's own folder stays off PATH, since globally installed coding clients live there too.
mkdir "$scratch/bin"
ln -s "$node" "$scratch/bin/node"

isolated env PATH="$scratch/bin:$system_path" HOME="$scratch" LANG=C.UTF-8 \
  CI="${CI:-}" HOST_SCRATCH="$scratch" PLANGUARD="$planguard" \
  "$here/support/enter.sh" node "$@"
