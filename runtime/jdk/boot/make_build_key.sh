#!/bin/sh
# Prints the definition of kBuildKey. Usage: make_build_key.sh OBJECT...
set -eu

digest=$(cat "$@" | sha256sum)
echo '#include "runtime/jdk/boot/snapshot_format.h"'
echo "const gangway::BuildKey gangway::kBuildKey = {\"${digest%% *}\"};"
