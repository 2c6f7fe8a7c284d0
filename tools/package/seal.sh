#!/bin/sh
# Usage: seal.sh OUTPUT [LINKER_OPTION | OBJECT]...
# Joins objects into one whose only global definitions are the C API's. A host that links it
# statically then shares no instance of a template with it, and so no operator new.
set -eu
output=$1
shift
ld -r --force-group-allocation -o "$output" "$@"
# GCC's unique symbols can only be made local once they are weak.
nm "$output" | awk '$2 == "u" { print "--weaken-symbol=" $3 }' | xargs objcopy "$output"
objcopy --wildcard --keep-global-symbol='gw_*' "$output"
