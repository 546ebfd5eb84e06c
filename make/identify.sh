#!/bin/sh
# usage: identify.sh PLATFORM COMPILER FLAGS
# Prints C that says how this build was made, for records.
set -eu

# `git archive` puts the commit here, as an archive has no history to ask.
commit='$Format:%H$'
case $commit in
\$*) commit=$(git --git-dir=.git describe --always --dirty --abbrev=12 --exclude='*' 2>/dev/null) ||
    commit=unknown ;;
*) commit=$(printf %.12s "$commit") ;;
esac

define() {
    printf 'const char pb_build_%s[] = "%s";\n' "$1" "$(printf %s "$2" | sed 's/[\\"]/\\&/g')"
}

echo '#include <parboil/embedded.h>'
define commit "$commit"
define platform "$1"
define compiler "$($2 --version | sed -n 1p)"
define flags "$3"
