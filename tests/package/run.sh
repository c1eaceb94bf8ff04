#!/bin/sh
# Installs planguard outside the checkout, checks what was installed, and has it guard a real OpenCode session of
# an ordinary user.
#
#   tests/package/run.sh [deb] [tarball] [prefix] [npm] [manual] [clone]
#
# deb and tarball unpack what CPack makes of the build folder (BUILD, default: build), and prefix runs
# `cmake --install`. npm installs and upgrades the packed files, globally and in a project.
# manual runs the commands of docs/install.md.
# clone builds a clone of HEAD from nothing, so it runs only when named.
set -eu

root=$(cd "$(dirname "$0")/../.." && pwd)
build=$(realpath "${BUILD:-$root/build}")
scratch=$(mktemp -d /var/tmp/planguard-package.XXXXXX)
trap 'rm -rf "$scratch"' EXIT
trap 'exit 130' INT TERM
chmod 755 "$scratch"
mkdir "$scratch/home"
umask 022

# The ordinary user may be unable to read the checkout, so the test, its host and the toolchains are copied.
mkdir -p "$scratch/tests/node_modules/@opencode"
cp -R "$root/tests/hosts" "$root/tests/package" "$root/tests/package.json" "$scratch/tests"
for package in "$root/tests/node_modules/@opencode/cli" "$root/tests/node_modules/@opencode/cli-linux-x64"; do
  [ ! -d "$package" ] || cp -R "$package" "$scratch/tests/node_modules/@opencode"
done
find "$root/tests/node_modules" -mindepth 1 -maxdepth 1 -regextype egrep ! -regex '.*/(@anthropic-ai|@github|@google|@openai|@?opencode.*)' \
  -exec cp -R -t "$scratch/tests/node_modules" {} +
chmod -R a+rX "$scratch/tests"

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

pack() {
  cpack --config "$build/CPackConfig.cmake" -G "$1" -B "$scratch/packages" >/dev/null
}

# Each command that the program's help lists must be in the man page and be completed.
check_reference() {
  share=$1/share
  # shellcheck disable=SC2016
  complete='. "$0"; COMP_WORDS=(planguard "$@"); COMP_CWORD=$#; _planguard; echo "${COMPREPLY[*]}"'
  commands=$(HOME=$scratch/home "$1/bin/planguard" --help | sed -n 's/^  \([a-z][a-z]*\)  .*/\1/p')
  [ -n "$commands" ] || fail "--help lists no command"
  for command in $commands; do
    zgrep -q "fBplanguard $command" "$share"/man/man1/planguard.1* || fail "the man page lacks $command"
    bash -c "$complete" "$share/bash-completion/completions/planguard" '' | grep -qw "$command" || fail "bash does not complete $command"
  done
  [ "$(bash -c "$complete" "$share/bash-completion/completions/planguard" init --host cl)" = claude ] || fail "bash does not complete a host"
  if command -v zsh >/dev/null; then
    zsh -n "$share/zsh/site-functions/_planguard"
  fi
  if command -v fish >/dev/null; then
    # shellcheck disable=SC2016
    HOME=$scratch/home fish -c 'source $argv[1]; complete -C "planguard plans appr"' "$share/fish/vendor_completions.d/planguard.fish" |
      grep -q ^approve || fail "fish does not complete plans approve"
  fi
}

# The prefix, and the program that its systemd unit must name.
check_files() {
  [ "$(readlink "$1/bin/planguard-shell")" = planguard ] || fail "planguard-shell is no link to planguard"
  ! readelf -S "$1/bin/planguard" | grep -qE '\.symtab|\.interp' || fail "the binary is not stripped and static"
  grep -qxF "ExecStart=$2 watch" "$1/share/systemd/user/planguard.service" || fail "the unit does not start $2"
  for file in planguard/policy.yaml planguard/policy.schema.json planguard/examples doc/planguard/docs/install.md; do
    [ -e "$1/share/$file" ] || fail "share/$file is missing"
  done
  for library in libc6 libstdc++ libsqlite3 libuv1 libyaml-cpp libseccomp; do
    grep -q "^======== $library" "$1/share/doc/planguard/NOTICES" || fail "NOTICES lacks $library"
  done
  ! grep -q "NOTICE MISSING" "$1/share/doc/planguard/NOTICES" || fail "NOTICES is incomplete"
}

guards_a_host() {
  PLANGUARD=$1 "$scratch/tests/hosts/run.sh" --script "$scratch/tests/package/guards-opencode.js"
}

check_installation() {
  check_files "$@"
  check_reference "$1"
  guards_a_host "$1/bin/planguard"
}

[ $# -gt 0 ] || set -- deb tarball prefix npm manual
[ "$*" = clone ] || cmake --build "$build" --target installable >/dev/null
for route in "$@"; do
  place=$scratch/$route
  case $route in
    deb)
      pack DEB
      "$root/tests/package/lintian.sh" "$scratch"/packages/*.deb
      dpkg-deb --extract "$scratch"/packages/*.deb "$place"
      check_installation "$place/usr" /usr/bin/planguard
      ;;
    tarball)
      pack TGZ
      mkdir "$place"
      tar -xzf "$scratch"/packages/*.tar.gz -C "$place" --strip-components=1
      check_installation "$place" planguard
      ;;
    prefix)
      cmake --install "$build" --prefix "$place/My Programs" >/dev/null
      check_installation "$place/My Programs" "\"$place/My Programs/bin/planguard\""
      ;;
    npm)
      pack TGZ
      "$root/tests/package/npm.sh" "$scratch"/packages/*.tar.gz "$place/local" local >/dev/null
      binary=$("$root/tests/package/npm.sh" "$scratch"/packages/*.tar.gz "$place/global" global)
      guards_a_host "$binary"
      ;;
    manual) "$root/tests/package/as_written.sh" "$place" ;;
    clone)
      git clone -q "file://$root" "$scratch/source"
      (cd "$scratch/source" && ./dev install --prefix "$place")
      rm -rf "$scratch/source"
      check_installation "$place" "$place/bin/planguard"
      ;;
    *) fail "there is no route $route. Name deb, tarball, prefix, npm, manual or clone" ;;
  esac
  echo "$route: installed and checked"
done
