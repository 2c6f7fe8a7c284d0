#!/bin/sh
# Prints the C++ definition of kBuildKey, a digest of the object files that decide what the bytes
# of a boot snapshot mean. Usage: make_build_key.sh OBJECT...
set -eu

digest=$(cat "$@" | sha256sum)
echo '#include "runtime/jdk/boot/snapshot_format.h"'
echo "const gangway::BuildKey gangway::kBuildKey = {\"${digest%% *}\"};"
