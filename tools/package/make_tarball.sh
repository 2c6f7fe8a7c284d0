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
tar -C "$stage" --owner=0 --group=0 -czf "$build/$name.tar.gz" "$name"
echo "$build/$name.tar.gz"
