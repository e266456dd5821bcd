#!/bin/sh
# Starts nginx as make run-cluster does, with a self-made certificate unless /tls has one.
set -eu
[ -f /tls/server.crt ] || openssl req -x509 -newkey rsa:2048 -nodes -days 365 -subj /CN=localhost \
  -addext subjectAltName=DNS:localhost -keyout /tls/server.key -out /tls/server.crt
mkdir -p /var/cache/front
sed 's|127.0.0.1:@PORT@|7443|; s|127.0.0.1:@GATEWAY\(.\)@|gateway\1:7480|; s|@TLS@|/tls|' /template.conf >/var/cache/front/nginx.conf
exec nginx -e stderr -p /var/cache/front -c /var/cache/front/nginx.conf
