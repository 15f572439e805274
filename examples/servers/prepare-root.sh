#!/bin/sh
# Usage, on the host: prepare-root.sh ROOT
# Does for an unpacked Debian root what the packages' scripts and systemd would do before the servers start.
set -eu
cd "${1:?give the directory of the root}"

mkdir -p run/postgresql run/redis var/lib/redis var/log/redis var/www/html
if [ ! -L var/run ]; then
    rmdir var/run
    ln -s ../run var/run
fi
if [ -d etc/nginx ]; then
    ln -sf ../sites-available/default etc/nginx/sites-enabled/default
    cp usr/share/nginx/html/index.html var/www/html/index.nginx-debian.html
fi
# Under `sim run` the user is 1000, and PostgreSQL wants to know its name. A root without this file gets sim's.
if [ -f etc/passwd ] && ! grep -q '^[^:]*:[^:]*:1000:' etc/passwd; then
    echo 'user:x:1000:1000::/:/bin/sh' >> etc/passwd
fi
