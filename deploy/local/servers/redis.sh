# shellcheck shell=bash
# Redis on 6479, and with TLS on 6480. It holds nothing that cannot be rebuilt, so it saves nothing.

start_redis() {
  launch redis 6479 "$BIN/redis-server" --bind 127.0.0.1 --port 6479 --save '' --appendonly no --dir "$DATA" \
    --tls-port 6480 --tls-cert-file "$TLS/server.crt" --tls-key-file "$TLS/server.key" --tls-auth-clients no
}

await_redis() { await redis "$BIN/redis-cli" -e -p 6479 ping; }
