#!/bin/sh
# Runs the libFuzzer targets one after another, under ASan and UBSan. `./dev fuzz` sets up the build and runs this.
#
#   tests/fuzz/run.sh [--short | --seconds N] [NAME...]
#
# --short is the pass for CI: the seeds and a fixed number of mutations. The default is 60 seconds for each.
# NAME is a folder of tests/fuzz/seeds. The grown corpus and any failing input stay in build-sanitize/;
# once a failure is mended, add its input to the seeds.
set -eu

here=$(cd "$(dirname "$0")" && pwd)
root=$(dirname "$(dirname "$here")")
build=$root/build-sanitize

short='' budget=-max_total_time=60
# A seed alone does not repeat a run: compared values hold addresses, and the corpus is reloaded by the clock.
repeatable='-seed=1 -use_cmp=0 -reload=0'
case ${1:-} in
  -h | --help) exec sed -n '2,8s/^# \{0,1\}//p' "$0" ;;
  --short) short=yes budget=-runs=10000 && shift ;;
  --seconds) budget=-max_total_time=$2 && shift 2 ;;
esac
# shellcheck disable=SC2046
[ $# -gt 0 ] || set -- $(ls "$here/seeds")

failed=''
for name in "$@"; do
  cmake --build "$build" --target "fuzz_$name" --parallel "$(nproc)" >"$build/$name.log" || {
    cat "$build/$name.log"
    exit 1
  }
  corpus=$build/corpus/$name${short:+-short}
  [ -z "$short" ] || rm -rf "$corpus"
  mkdir -p "$corpus"
  # By name, since the order of a folder's listing differs between disks.
  seeds=$(cd "$here/seeds/$name" && printf '%s\n' * | LC_ALL=C sort | paste -sd, -)
  # shellcheck disable=SC2086
  if (cd "$here/seeds/$name" && "$build/tests/fuzz/fuzz_$name" "$budget" ${short:+$repeatable} -max_len=2048 \
    -timeout=10 -rss_limit_mb=2048 -artifact_prefix="$build/$name-" -seed_inputs="$seeds" "$corpus") >"$build/$name.log" 2>&1; then
    echo "$name: $(grep '^Done' "$build/$name.log")"
  else
    grep -vE '^(#[0-9]|INFO|\s*NEW_FUNC)' "$build/$name.log" | tail -n 60
    failed="$failed $name"
  fi
done
[ -z "$failed" ] || {
  echo "FAILED:$failed" >&2
  exit 1
}
