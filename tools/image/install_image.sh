#!/bin/sh
# Installs the VM's java.home. Usage, from Meson: install_image.sh HOME LIBDIR
set -eu
mkdir -p "$MESON_INSTALL_DESTDIR_PREFIX/$2"
cp -R --remove-destination "$1" "$MESON_INSTALL_DESTDIR_PREFIX/$2"
