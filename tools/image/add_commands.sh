#!/bin/sh
# Gives an image the commands of a JDK, and what -Xshare:dump needs.
# Usage: add_commands.sh HOME LAUNCHER REHEARSAL_JAR [STAMP]
#
# bin/java is a copy and not a link, since scripts follow links to find JAVA_HOME. The launcher
# tells the other commands apart by the name that it is run under.
set -eu
home=$1 launcher=$2 rehearsal=$3

mkdir -p "$home/bin"
cp --remove-destination "$launcher" "$home/bin/java"
# The rehearsal loads itself both from the jar and from a folder.
cp -R "$rehearsal" "$rehearsal.classes" "$home/lib"
for tool in jar:jdk.jartool jarsigner:jdk.jartool javac:jdk.compiler javadoc:jdk.javadoc \
  javap:jdk.jdeps jdeps:jdk.jdeps keytool:java.base; do
  if grep -qwF "${tool#*:}" "$home/release"; then ln -sf java "$home/bin/${tool%:*}"; fi
done
[ $# -lt 4 ] || touch "$4"
