#!/bin/sh
# Unpacks Debian's arm64 builds of some packages into a folder, from the machine's own apt sources. The machine's
# packages and architectures stay as they are.
#
#   packaging/arm64_libraries.sh FOLDER PACKAGE...
set -eu

folder=$(realpath -m "$1")
shift
[ "$(cat "$folder/packages" 2>/dev/null)" != "$*" ] || exit 0

state=$(mktemp -d)
trap 'rm -rf "$state"' EXIT
mkdir -p "$state/lists/partial" "$folder"
touch "$state/status"
apt_arm64() {
  apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User="$(id -un)" \
    -o Dir::State="$state" -o Dir::State::status="$state/status" -o Dir::Cache="$state" "$@"
}
apt_arm64 update
cd "$state"
apt_arm64 download "$@"
for package in ./*.deb; do
  dpkg-deb --extract "$package" "$folder"
done
echo "$*" >"$folder/packages"
