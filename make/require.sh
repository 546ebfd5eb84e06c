#!/bin/sh
# usage: require.sh HEADER LIBRARY REMEDY COMPILER [FLAG...]
# Fails, naming what is missing and the remedy, unless a program can use the header and library.
set -eu
header=$1 library=$2 remedy=$3
shift 3

program=$(mktemp)
trap 'rm -f "$program"' EXIT
printf '#include <%s>\nint main(void) { return 0; }\n' "$header" |
    "$@" -DCL_TARGET_OPENCL_VERSION=120 -o "$program" -x c - "$library" || {
    echo "parboil: <$header> or its library ($library) is missing; to get it, run: $remedy" >&2
    exit 1
}
