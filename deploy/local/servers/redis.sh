# shellcheck shell=bash
# Redis on 6479, and with TLS on 6480. It holds nothing that cannot be rebuilt, so it saves nothing.

REDIS_PORT=$((6479 + OFFSET))

start_redis() {
  launch redis "$REDIS_PORT" "$BIN/redis-server" --bind 127.0.0.1 --port "$REDIS_PORT" --save '' --appendonly no --dir "$DATA" \
    --tls-port $((REDIS_PORT + 1)) --tls-cert-file "$TLS/server.crt" --tls-key-file "$TLS/server.key" --tls-auth-clients no
}

await_redis() { await redis "$BIN/redis-cli" -e -p "$REDIS_PORT" ping; }
