#!/bin/sh
# usage: compiler.sh REMEDY COMPILER...
# Fails, saying why and what to do, unless the compiler is there and new enough.
set -eu
remedy=$1
shift

refuse() {
    echo "parboil: the C compiler \"$1\" is $2; this needs GCC 16 or Clang 22, so $remedy" >&2
    exit 1
}

command -v "$1" >/dev/null || refuse "$1" missing
verdict=$(printf '#if __GNUC__ < 16 && __clang_major__ < 22\nold\n#endif\n' | "$@" -E -P -x c -)
case $verdict in *old*) refuse "$1" "too old" ;; esac
