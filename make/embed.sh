#!/bin/sh
# usage: embed.sh TABLE FILE...
# Prints C that defines TABLE, a list of the files' base names and texts.
set -eu
table=$1
shift
echo '#include <parboil/embedded.h>'
echo "const pb_Embedded ${table}[] = {"
for file; do
    echo "{\"${file##*/}\", (const char *)(const unsigned char[]){"
    od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    echo '0}},'
done
echo '{0, 0}};'
