# shellcheck shell=bash
# MongoDB on 27117, with or without TLS, as a replica set of one: transactions need a replica set.

start_mongo() {
  mkdir -p "$DATA/mongo"
  # Each collection and index is an open file, and tests make many databases.
  ulimit -n "$(ulimit -Hn)" 2>/dev/null || true
  launch mongo 27117 "$BIN/mongod" --bind_ip 127.0.0.1 --port 27117 --nounixsocket --dbpath "$DATA/mongo" --replSet tidings \
    --wiredTigerCacheSizeGB 0.5 --oplogSize 256 --quiet \
    --setParameter diagnosticDataCollectionEnabled=false --setParameter minSnapshotHistoryWindowInSeconds=5 \
    --setParameter transactionLifetimeLimitSeconds=10 \
    --tlsMode allowTLS --tlsCertificateKeyFile "$TLS/server.pem" --tlsCAFile "$TLS/ca.crt" --tlsAllowConnectionsWithoutCertificates
}

await_mongo() {
  need go "see https://go.dev/doc/install"
  go build -C "$HERE/../.." -o "$STACK/initiate-mongo" ./internal/mongodb/initiate
  await mongo "$STACK/initiate-mongo" 127.0.0.1:27117
}
