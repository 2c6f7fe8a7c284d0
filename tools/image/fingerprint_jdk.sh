#!/bin/sh
# Describes the files of a JDK that the class library is made from, and touches the output only if
# that description has changed. Usage: fingerprint_jdk.sh JDK OUTPUT
#
# The build cannot go by their times: a package installs files with the times that they had when it
# was made, which may be before the last build.
set -eu
jdk=$1 output=$2

{
  cat "$jdk/release"
  find -H "$jdk" -type f \( -name modules -o -name '*.jmod' -o -name '*.dat' -o -path '*/conf/*' \
    -o -path '*/security/*' \) -printf '%p %s %T@\n' | LC_ALL=C sort
} >"$output.new"
if cmp -s "$output.new" "$output"; then rm "$output.new"; else mv "$output.new" "$output"; fi
