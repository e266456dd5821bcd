# shellcheck shell=bash
# MongoDB on 27117, with or without TLS, as a replica set of one: transactions need a replica set.

MONGO_PORT=$((27117 + OFFSET))

start_mongo() {
  local member
  [[ -n ${STACK_MONGO_MEMBERS:-} ]] || launch_mongo mongo "$MONGO_PORT"
  for ((member = 1; member <= ${STACK_MONGO_MEMBERS:-0}; member++)); do launch_mongo "mongo-$member" $((MONGO_PORT + member - 1)); done
}

# launch_mongo NAME PORT
launch_mongo() {
  mkdir -p "$DATA/$1"
  # Each collection and index is an open file, and tests make many databases.
  ulimit -n "$(ulimit -Hn)" 2>/dev/null || true
  launch "$1" "$2" "$BIN/mongod" --bind_ip 127.0.0.1 --port "$2" --nounixsocket --dbpath "$DATA/$1" --replSet tidings \
    --wiredTigerCacheSizeGB 0.5 --oplogSize 256 --quiet \
    --setParameter diagnosticDataCollectionEnabled=false --setParameter minSnapshotHistoryWindowInSeconds=5 \
    --setParameter transactionLifetimeLimitSeconds=10 --setParameter shutdownTimeoutMillisForSignaledShutdown=2000 \
    --tlsMode allowTLS --tlsCertificateKeyFile "$TLS/server.pem" --tlsCAFile "$TLS/ca.crt" --tlsAllowConnectionsWithoutCertificates
}

await_mongo() {
  need go "see https://go.dev/doc/install"
  go build -C "$HERE/../.." -o "$STACK/initiate-mongo" ./internal/mongodb/initiate
  await mongo "$STACK/initiate-mongo" "127.0.0.1:$MONGO_PORT"
}
