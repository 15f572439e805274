#!/bin/sh
# nginx with Debian's settings and default site, under a second of load. It starts a worker for each of sim's --cpus.
set -eu
export PATH="$PATH:/usr/sbin"
url=http://127.0.0.1/

nginx
trap 'nginx -s stop' EXIT # The run lasts until its last process ends.

echo start > /proc/sim
if command -v wrk > /dev/null; then
    wrk --threads 2 --connections 50 --duration 1s $url
else
    ab -q -k -c 50 -n 10000 $url
fi
echo stop > /proc/sim

echo "Logged with status 200: $(grep -c '"GET / HTTP/1.." 200 ' /var/log/nginx/access.log)"
cat /var/log/nginx/error.log
