#!/usr/bin/env bash
# Chooses the JDKs of a build. Usage: find_jdks.sh BUILD [JDK]
#
# It prints a line "RELEASE FOLDER" for each. The first is the JDK whose class library is shipped:
# the one named, else that of JAVA_HOME, else an installed 25, else an installed 17. A second line
# gives an installed JDK of the other release, if there is one, on which some tests also run.
set -euo pipefail
build=$1 named=${2:-}

releases=(25 17)
how_to_get_one="Debian 13 has OpenJDK 25 as openjdk-25-jdk-headless, and Debian 12 has 17 as
openjdk-17-jdk-headless. Where micromamba or conda is on PATH, ./dev installs conda-forge's 25."

release_of() { sed -En 's/^JAVA_VERSION="(1\.)?([0-9]+).*/\2/p' "$1/release" 2>/dev/null || true; }

has_tools() { [[ -x $1/bin/javac && -x $1/bin/jimage && -x $1/bin/jlink ]]; }

# The folders that may be JDKs, the most deliberate choices first.
candidates() {
  # ./dev puts conda-forge's in the plain build's folder, which also holds its other builds.
  printf '%s\n' {"$build","$(dirname "$build")"}/openjdk/lib/jvm
  type -ap javac | xargs -rd '\n' realpath | sed 's,/bin/javac$,,' || true
  printf '%s\n' /usr/{lib,lib64}/jvm/* /usr/java/* /opt/*jdk* /opt/java/* ~/.jdks/* \
    ~/.sdkman/candidates/java/*
}

print_installed() {
  local folder
  while IFS= read -r folder; do
    if [[ $(release_of "$folder") == "$1" ]] && has_tools "$folder"; then
      echo "$1 $(realpath "$folder")"
      return
    fi
  done < <(candidates)
}

# Takes a folder, what named it, and how to stop naming it.
print_named() {
  local release fault
  release=$(release_of "$1")
  if [[ ! -d $1 ]]; then
    fault="does not exist"
  elif [[ -z $release ]]; then
    fault="is not a JDK: it has no file named release that gives its version"
  elif [[ " ${releases[*]} " != *" $release "* ]]; then
    fault="is Java $release"
  elif ! has_tools "$1"; then
    fault="is not a whole JDK: it lacks javac, jimage or jlink"
  else
    echo "$release $(realpath "$1")"
    return
  fi
  cat >&2 <<END
$2 names $1, which $fault.
Gangway takes its class library from a JDK of OpenJDK 25 or 17. Name the folder of one,
or $3 to let the build choose.
$how_to_get_one
END
  exit 1
}

{
  if [[ -n $named ]]; then
    print_named "$named" "The option jdk" "clear the option (meson configure $build -Djdk=)"
  elif [[ -n ${JAVA_HOME:-} ]]; then
    print_named "$JAVA_HOME" JAVA_HOME "unset JAVA_HOME"
  fi
  for release in "${releases[@]}"; do print_installed "$release"; done
} | awk '!seen[$1]++'
