#!/bin/sh
# Copies the VM's java.home into the installed tree, after the launcher.
# Meson runs it as: install_image.sh HOME LIBDIR BINDIR REHEARSAL_JAR
set -eu
prefix=$MESON_INSTALL_DESTDIR_PREFIX
mkdir -p "$prefix/$2"
cp -R --remove-destination "$1" "$prefix/$2"
"$(dirname "$0")/add_commands.sh" "$prefix/$2/gangway" "$prefix/$3/gangway" "$4"
