#!/bin/sh
# Packs what `meson install` installs, and prints the tarball's path. Usage: make_tarball.sh BUILD
set -eu
build=$(realpath "$1")
name=gangway-$("$build/gangway" --version | cut -d' ' -f2)-linux-$(uname -m)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

meson install -C "$build" --no-rebuild --quiet --strip --destdir "$stage/root" >&2
launcher=$(find "$stage/root" -type f -path '*/bin/gangway')
mv "${launcher%/bin/gangway}" "$stage/$name"
# The notices of what is linked in, where the system has them.
for package in libabsl-dev libboost-context-dev libdeflate-dev libmd-dev zlib1g-dev; do
  notice=/usr/share/doc/$package/copyright
  [ ! -f "$notice" ] || install -D -m 644 "$notice" "$stage/$name/share/doc/gangway/${package%-dev}"
done
tar -C "$stage" --owner=0 --group=0 -czf "$build/$name.tar.gz" "$name"
echo "$build/$name.tar.gz"
