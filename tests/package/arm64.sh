#!/bin/sh
# Checks the arm64 packages in dist/, and runs CLI tests on their binary under qemu-user, which has no Landlock.
set -eu

root=$(cd "$(dirname "$0")/../.." && pwd)
build=${BUILD:-$root/build}
scratch=$(mktemp -d /var/tmp/planguard-arm64.XXXXXX)
trap 'rm -rf "$scratch"' EXIT

"$root/tests/package/lintian.sh" "$root"/dist/planguard_*_arm64.deb
dpkg-deb --extract "$root"/dist/planguard_*_arm64.deb "$scratch"
PLANGUARD=$scratch/usr/bin/planguard
export PLANGUARD
readelf -h "$PLANGUARD" | grep -q AArch64
tar -xzOf "$root"/dist/planguard-*-linux-aarch64.tar.gz --wildcards '*/bin/planguard' | cmp - "$PLANGUARD"
tar -xzOf "$root"/dist/planguard-linux-arm64-*.tgz package/bin/planguard | cmp - "$PLANGUARD"

# planguard starts itself, so the kernel must know to run it under qemu. From Linux 6.7 that can be set for one
# namespace alone. The pattern is an ELF header whose machine is AArch64. One test is left out: under qemu, posix_spawn
# cannot report a missing program.
mkdir "$scratch/binfmt"
# shellcheck disable=SC2016
unshare --user --map-root-user --mount sh -euc '
  mount -t binfmt_misc binfmt_misc "$0"
  printf %s ":arm64:M:18:\\xb7\\x00::$(command -v qemu-aarch64):" >"$0/register"
  exec "$@"' "$scratch/binfmt" "$build/tests/cli_tests" -# \
  '[#handoff_test],[#plans_test],[#tools_test],[#checkpoint_test],[#worklog_test],[#dry_run_test],[#handoff_run_test]~a failing command*,[#watch_coverage_test]'

# Without Landlock, a planner's shell is held to the read-only list.
mkdir "$scratch/project"
for command in 'ls:allow' 'touch a:deny'; do
  printf '{"event": "tool", "session": {"id": "s"}, "agent": "plan", "cwd": "%s", "tool": "bash", "input": {"command": "%s"}}' \
    "$scratch/project" "${command%:*}" | env -i HOME="$scratch" "$(command -v qemu-aarch64)" "$PLANGUARD" hook 2>/dev/null |
    grep shell-list | grep -q "\"decision\":\"${command#*:}\""
done
echo "arm64: packaged and checked"
