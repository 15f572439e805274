#!/usr/bin/env bash
# embed-files.sh NAME FILE...
# Prints a C array that holds the given INI files as strings, so that the installed program needs no data directory.
set -euo pipefail

echo '#include "support/text/ini_file.h"'
echo "const struct builtin_file $1[] = {"
for file in "${@:2}"; do
    echo "{ \"$(basename "$file" .ini)\","
    sed -e 's/[\\"?]/\\&/g' -e 's/.*/"&\\n"/' "$file"
    echo '},'
done
echo '{ 0 } };'
