#!/bin/sh
# Runs the unit tests, and the hook's and the watcher's CLI tests, under ASan and UBSan. `./dev sanitize` builds
# what it needs. The CLI tests come from the ordinary build: only the program that they start is instrumented.
set -eu

root=$(cd "$(dirname "$0")/.." && pwd)
build=${BUILD:-$root/build}
sanitized=$root/build-sanitize

# Reports go to files, because nobody reads a background watcher's output, and a test may expect a failure.
reports=$(mktemp -d)
trap 'rm -rf "$reports"' EXIT
export ASAN_OPTIONS="log_path=$reports/report" UBSAN_OPTIONS="log_path=$reports/report:print_stacktrace=1"

status=0
"$sanitized/tests/unit_tests" || status=1
PLANGUARD=$sanitized/planguard "$build/tests/cli_tests" -# \
  '[#hook_test],[#handoff_test],[#claude_test],[#codex_test],[#gemini_test],[watch],[handoff-run],[events]' || status=1

for report in "$reports"/*; do
  if [ -e "$report" ]; then
    cat "$report" >&2
    status=1
  fi
done
exit $status
