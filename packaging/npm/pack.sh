#!/bin/sh
# Makes npm packages of one of CPack's tarballs: that platform's binary, and the launcher. Publishes nothing.
#
#   packaging/npm/pack.sh TARBALL FOLDER [VERSION]
set -eu

here=$(cd "$(dirname "$0")" && pwd)
name=$(basename "$1" .tar.gz)
version=${name#planguard-}
version=${3:-${version%-linux-*}}
case $name in
  *-linux-x86_64) cpu=x64 ;;
  *-linux-aarch64) cpu=arm64 ;;
  *) echo "$1 is not for Linux on x86-64 or arm64" >&2 && exit 1 ;;
esac

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir -p "$stage/prefix" "$stage/binary/bin" "$stage/launcher/bin" "$2"
tar -xzf "$1" -C "$stage/prefix" --strip-components=1
manual=$stage/prefix/share/doc/planguard

cp "$stage/prefix/bin/planguard" "$stage/binary/bin"
cp "$manual/NOTICES" "$stage/binary"
sed "s/@VERSION@/$version/; s/@CPU@/$cpu/" "$here/binary.json" >"$stage/binary/package.json"

cp "$here/planguard.js" "$stage/launcher/bin"
cp -R "$manual/README.md" "$manual/docs" "$stage/launcher"
sed "s/@VERSION@/$version/" "$here/launcher.json" >"$stage/launcher/package.json"

npm pack --offline --loglevel=error --pack-destination "$2" "$stage/binary" "$stage/launcher"
