# shellcheck shell=bash
# A Redis Cluster of three masters on 6481 to 6483, for tests. They gossip on 16481 to 16483.

REDISCLUSTER_PORTS=($((6481 + OFFSET)) $((6482 + OFFSET)) $((6483 + OFFSET)))

start_rediscluster() {
  local port
  for port in "${REDISCLUSTER_PORTS[@]}"; do
    launch "rediscluster-$port" "$port" "$BIN/redis-server" --bind 127.0.0.1 --port "$port" --save '' --appendonly no \
      --dir "$DATA" --cluster-enabled yes --cluster-config-file "rediscluster-$port.conf"
  done
}

rediscluster_reports() { [[ $("$BIN/redis-cli" -p "$1" cluster info) == *"$2"* ]]; }

await_rediscluster() {
  local port first=${REDISCLUSTER_PORTS[0]}
  for port in "${REDISCLUSTER_PORTS[@]}"; do await "rediscluster-$port" "$BIN/redis-cli" -e -p "$port" ping; done
  if rediscluster_reports "$first" cluster_slots_assigned:0; then
    "$BIN/redis-cli" --cluster create "${REDISCLUSTER_PORTS[@]/#/127.0.0.1:}" --cluster-yes >>"$RUN/rediscluster-$first.log" ||
      fail "the Redis Cluster did not form; its log is $RUN/rediscluster-$first.log"
  fi
  for port in "${REDISCLUSTER_PORTS[@]}"; do await "rediscluster-$port" rediscluster_reports "$port" cluster_state:ok; done
}
