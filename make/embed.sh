#!/bin/sh
# usage: embed.sh TABLE FILE...
# Prints C that defines TABLE, a list of the files' base names and texts. The compiler
# reads the files, so give it --embed-dir for relative paths.
set -eu
table=$1
shift
echo '#include <parboil/embedded.h>'
echo "const pb_Embedded ${table}[] = {"
for file; do
    echo "{\"${file##*/}\", (const char *)(const unsigned char[]){"
    echo "#embed <$file> suffix(,)"
    echo '0}},'
done
echo '{}};'
