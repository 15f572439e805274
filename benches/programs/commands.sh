#!/bin/sh
# commands.sh ROOT [LAUNCHER...]: 500 small commands, as in a configure script. Each starts through LAUNCHER, if any.
set -eu

bin=$1/bin
usr=$1/usr/bin
shift

round=0
while [ "$round" -lt 20 ]; do
    # Each round runs 25 commands.
    round=$("$@" "$usr/expr" "$round" + 1)
    directory=build/part$round
    "$@" "$bin/mkdir" -p "$directory"
    "$@" "$usr/seq" "$round" 7 400 >"$directory/numbers.txt"
    name=$("$@" "$usr/basename" "$directory/numbers.txt" .txt)
    parent=$("$@" "$usr/dirname" "$directory")
    "$@" "$bin/sed" "s/.*/#define ${name}_& &/" "$directory/$name.txt" | "$@" "$usr/tr" '[:lower:]' '[:upper:]' >config.tmp
    "$@" "$bin/cp" config.tmp "$directory/config.h"
    "$@" "$bin/mv" config.tmp "$directory/config.old"
    "$@" "$bin/chmod" 644 "$directory/config.h"
    "$@" "$bin/ln" -s config.h "$directory/link.h"
    "$@" "$bin/grep" '[13]$' "$directory/link.h" | "$@" "$usr/cut" -d ' ' -f 3 | "$@" "$usr/sort" -rn >largest
    "$@" "$usr/head" -n 2 largest
    "$@" "$usr/mawk" "{ sum += \$1 } END { print sum }" "$directory/$name.txt"
    count=$("$@" "$usr/find" "$parent" -name '*.h' | "$@" "$usr/wc" -l)
    "$@" "$bin/cat" "$directory"/config.* | "$@" "$usr/sha256sum"
    "$@" "$bin/ls" "$directory" | "$@" "$usr/tail" -n 1
    "$@" "$bin/date" -u -d "@$count" +%T
    "$@" "$bin/touch" "$directory/stamp"
    "$@" "$bin/rm" largest "$directory/config.old"
done
