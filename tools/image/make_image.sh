#!/bin/sh
# Links the class library into the folder that the VM takes as java.home.
# Usage: make_image.sh JDK MODULE,... HOME STAMP
set -eu
jdk=$1 modules=$2 home=$3 stamp=$4

rm -rf "$home.new"
"$jdk/bin/jlink" -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC --add-modules "$modules" \
  --no-header-files --no-man-pages --strip-native-commands \
  --exclude-files '**.so,**/jexec,**/jspawnhelper,**/jvm.cfg,**/classlist' --output "$home.new"
mkdir -p "$home"
cp -RL --remove-destination "$home.new/." "$home"
rm -rf "$home.new"
touch "$stamp"
