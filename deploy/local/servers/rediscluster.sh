# shellcheck shell=bash
# A Redis Cluster of three masters on 6481 to 6483, for tests. They gossip on 16481 to 16483.

start_rediscluster() {
  local port
  for port in 6481 6482 6483; do
    launch "rediscluster-$port" "$port" "$BIN/redis-server" --bind 127.0.0.1 --port "$port" --save '' --appendonly no \
      --dir "$DATA" --cluster-enabled yes --cluster-config-file "rediscluster-$port.conf"
  done
}

rediscluster_reports() { [[ $("$BIN/redis-cli" -p "$1" cluster info) == *"$2"* ]]; }

await_rediscluster() {
  local port
  for port in 6481 6482 6483; do await "rediscluster-$port" "$BIN/redis-cli" -e -p "$port" ping; done
  if rediscluster_reports 6481 cluster_slots_assigned:0; then
    "$BIN/redis-cli" --cluster create 127.0.0.1:{6481,6482,6483} --cluster-yes >>"$RUN/rediscluster-6481.log" ||
      fail "the Redis Cluster did not form; its log is $RUN/rediscluster-6481.log"
  fi
  for port in 6481 6482 6483; do await "rediscluster-$port" rediscluster_reports "$port" cluster_state:ok; done
}
