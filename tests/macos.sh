#!/bin/sh
# Compiles every source of the program for macOS with `zig c++`. It links and runs nothing. `./dev check-macos`
# sets up build-posix, whose commands this follows.
set -eu

build=$(cd "$(dirname "$0")/.." && pwd)/build-posix
zig=${ZIG:-zig}
command -v "$zig" >/dev/null || {
  echo "This needs zig, which conda-forge has. Put it on PATH, or name it in ZIG." >&2
  exit 1
}

# The libraries' headers, without the rest of /usr/include, which is Linux's.
headers=$build/macos-headers
rm -rf "$headers"
mkdir "$headers"
dpkg-query --listfiles "$@" | sed -n 's#^\(/usr/include/\([^/]*-linux-gnu/\)\{0,1\}[^/]*\)$#\1#p' | grep -v -- '-linux-gnu$' |
  sort -u | xargs ln -sft "$headers"

# zig leaves its objects in the working directory.
cd "$headers"
python3 -c '
import json, shlex, sys
for unit in json.load(open(sys.argv[1])):
    if "Unified" in unit["file"] or "/guard/" in unit["file"]:
        words = shlex.split(unit["command"].replace("-isystem ", "-isystem"))
        print(shlex.join([word for word in words if word.startswith(("-I", "-D", "-isystem"))] + [unit["file"]]))
' "$build/compile_commands.json" | grep -v _tests_ |
  xargs -L 1 -P "$(nproc)" "$zig" c++ -target aarch64-macos -std=c++20 -O0 -g0 -Wall -Werror -idirafter "$headers" -c -o /dev/null
echo "Every source compiles for macOS."
