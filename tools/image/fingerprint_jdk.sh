#!/bin/sh
# Describes the files of a JDK that the class library is made from, and touches the output only if
# that description has changed. Usage: fingerprint_jdk.sh JDK OUTPUT
#
# The build cannot go by their times: a package installs files with the times that they had when it
# was made, which may be before the last build.
set -eu
jdk=$1 output=$2

if ! grep -qs '^JAVA_VERSION="17[."]' "$jdk/release" || [ ! -d "$jdk/jmods" ]; then
  echo "$jdk is not an OpenJDK 17 with its jmods. Name one with: meson configure -Djdk=FOLDER" >&2
  exit 1
fi

{
  cat "$jdk/release"
  stat --dereference --format='%n %s %Y' "$jdk"/jmods/*.jmod
} >"$output.new"
if cmp -s "$output.new" "$output"; then rm "$output.new"; else mv "$output.new" "$output"; fi
