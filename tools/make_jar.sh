#!/bin/sh
# Compiles Java sources into a jar. Usage: make_jar.sh JDK JAR SOURCE...
set -eu
jdk=$1 jar=$2
shift 2
rm -rf "$jar.classes"
"$jdk/bin/javac" -J-XX:TieredStopAtLevel=1 -encoding UTF-8 -d "$jar.classes" "$@"
"$jdk/bin/jar" -J-XX:TieredStopAtLevel=1 cf "$jar" -C "$jar.classes" .
