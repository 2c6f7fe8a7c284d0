#!/bin/sh
# Lets the build go on without a snapshot that cannot be made, so that VMs boot cold.
# Usage: try.sh SNAPSHOT STAMP COMMAND...
snapshot=$1 stamp=$2
shift 2
rm -f "$snapshot"
timeout 120 "$@" 2>&1 | sed 's/^/warning: /'
touch "$stamp"
