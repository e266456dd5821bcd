# shellcheck shell=bash
# SolrCloud on 8993, with its embedded ZooKeeper on 9993. Tidings makes its own collection.

SOLR_AT=$((8993 + OFFSET))

start_solr() {
  mkdir -p "$DATA/solr/home"
  launch solr "$SOLR_AT" env SOLR_JAVA_HOME="$JAVA_HOME" SOLR_HEAP=384m GC_LOG_OPTS= \
    GC_TUNE="-XX:+UseSerialGC -XX:TieredStopAtLevel=1" \
    SOLR_HOST=127.0.0.1 SOLR_JETTY_HOST=127.0.0.1 SOLR_ZK_EMBEDDED_HOST=127.0.0.1 STOP_PORT=-1 \
    SOLR_LOGS_DIR="$DATA/solr/logs" SOLR_PID_DIR="$DATA/solr" SOLR_LOG_LEVEL=WARN SOLR_REQUESTLOG_ENABLED=false \
    SOLR_ULIMIT_CHECKS=false \
    "$STACK/packages/libexec/apache-solr/bin/solr" start --cloud --foreground --force --port "$SOLR_AT" --solr-home "$DATA/solr/home"
}

await_solr() {
  await solr "$BIN/curl" --fail --silent --max-time 5 --noproxy '*' \
    "http://127.0.0.1:$SOLR_AT/solr/admin/info/health?requireHealthyCores=true"
}
