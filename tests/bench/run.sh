#!/bin/sh
# Prints each speed target as a ratio of two figures from this one run.
#
#   tests/bench/run.sh [--quick] [NAME...]
#
# NAME is watcher, review, diff, or a Benchmark of a *_cases.cpp; a wrong one lists them. Without one, all of them run.
# --quick uses small inputs and few rounds: it shows that the benchmarks work, and its figures mean little.
# BUILD names a configured build folder (default: build), and PLANGUARD another binary to measure.
set -eu

here=$(cd "$(dirname "$0")" && pwd)
build=$(realpath "${BUILD:-$here/../../build}")
PLANGUARD=$(realpath -m "${PLANGUARD:-$build/planguard}")
export PLANGUARD

quick='' cases='' scripts=''
for word in "$@"; do
  case $word in
    -h | --help) exec sed -n '2,8s/^# \{0,1\}//p' "$0" ;;
    --quick) quick=--quick ;;
    watcher | review | diff) scripts="$scripts $word" ;;
    *) cases="$cases $word" ;;
  esac
done
everything=$([ -n "$cases$scripts" ] || echo yes)

cmake --build "$build" --target bench >&2
if [ -n "$cases$everything" ]; then
  # shellcheck disable=SC2086
  "$build/tests/bench/bench_cases" $quick $cases
fi
[ -z "$everything" ] || scripts='watcher review diff'
for script in $scripts; do
  if [ "$script" = diff ]; then
    "$here/../hosts/run.sh" --script "$here/diff.js" $quick
  else
    node "$here/$script.js" $quick
  fi
done
