#!/usr/bin/env bash
# Links the class library into the folder that the VM takes as java.home.
# Usage: make_image.sh JDK MODULE,... HOME STAMP
#
# A JDK's jmods hold its files as its makers built them, where those installed may be links to this
# machine's settings and certificates. But many JDKs have no jmods, and not all of those can link
# from their own image. There jlink gets the installed modules as jars.
set -euo pipefail
jdk=$1 modules=$2 home=$3 stamp=$4
draft=$home.new jars=$home.jars
export LC_ALL=C.UTF-8

link() {
  "$jdk/bin/jlink" -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC --add-modules "$modules" \
    --no-header-files --no-man-pages --strip-native-commands --output "$draft" "$@" \
    --exclude-files '**.so,**.debuginfo,**.diz,**/jexec,**/jspawnhelper,**/jvm.cfg,**/classlist'
}

# Copies what the modules keep outside lib/modules.
copy_other_files() (
  cd "$jdk"
  files=(conf lib/jrt-fs.jar lib/psfont* lib/security lib/tzdb.dat)
  for jar in "$jars"/*.jar; do files+=("legal/$(basename "$jar" .jar)"); done
  [[ ! -f $jars/jdk.compiler.jar ]] || files+=(lib/ct.sym)
  # conf/management is for an agent that cannot run here, and may hold its passwords.
  tar -ch --hard-dereference --ignore-failed-read --exclude conf/management "${files[@]}" |
    tar -x --no-same-owner -C "$draft"
)

# In 17, RandomGenerator.getDefault is in java.base, but its algorithm is in jdk.random.
if grep -q '^JAVA_VERSION="17' "$jdk/release"; then modules+=,jdk.random; fi

rm -rf "$draft" "$jars"
if [[ -f $jdk/jmods/java.base.jmod ]]; then
  link
else
  "$jdk/bin/java" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC \
    --add-exports java.base/jdk.internal.module=ALL-UNNAMED \
    "$(dirname "$0")/ModulesToJars.java" "$modules" "$jars"
  # The classes that this plugin generates for method handles are in the jars already.
  link --module-path "$jars" --disable-plugin generate-jli-classes
  copy_other_files
fi

# The folder must hold no links, and nothing of an earlier library, least of all its snapshots.
rm -rf "$home"
cp -RL "$draft" "$home"
rm -rf "$draft" "$jars"
touch "$stamp"
