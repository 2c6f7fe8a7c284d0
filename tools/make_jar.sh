#!/bin/sh
# Compiles Java sources into a jar. Usage: make_jar.sh JDK JAR [JAVAC_OPTION | SOURCE]...
set -eu
jdk=$1 jar=$2
shift 2
# Java names files in the locale's encoding, and a class's name need not be ASCII.
export LC_ALL=C.UTF-8
rm -rf "$jar.classes"
"$jdk/bin/javac" -J-XX:TieredStopAtLevel=1 -encoding UTF-8 -Xlint:-removal \
  -d "$jar.classes" "$@"
"$jdk/bin/jar" -J-XX:TieredStopAtLevel=1 cf "$jar" -C "$jar.classes" .
