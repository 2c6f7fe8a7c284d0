#!/bin/sh
# Copies the VM's java.home into the installed tree. Meson runs it as: install_image.sh HOME LIBDIR
set -eu
mkdir -p "$MESON_INSTALL_DESTDIR_PREFIX/$2"
cp -R --remove-destination "$1" "$MESON_INSTALL_DESTDIR_PREFIX/$2"
