# shellcheck shell=bash
# ActiveMQ Classic, with STOMP on 61713, and over TLS on 61714.

ACTIVEMQ_PORT=$((61713 + OFFSET))

install_activemq() { once activemq "$HERE/servers/activemq/pom.xml" install_jars activemq; }

start_activemq() {
  "$BIN/openssl" pkcs12 -export -in "$TLS/server.pem" -passout pass:local-stack -out "$DATA/activemq.p12"
  launch activemq "$ACTIVEMQ_PORT" "$JAVA_HOME/bin/java" -Xms64m -Xmx384m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:+ExitOnOutOfMemoryError \
    -Djavax.net.ssl.keyStore="$DATA/activemq.p12" -Djavax.net.ssl.keyStorePassword=local-stack \
    -Dorg.slf4j.simpleLogger.defaultLogLevel=warn -Dorg.slf4j.simpleLogger.showDateTime=true \
    -cp "$STACK/jars/activemq/*" "$HERE/servers/activemq/Broker.java" \
    "$DATA/activemq" {"stomp://127.0.0.1:$ACTIVEMQ_PORT","stomp+ssl://127.0.0.1:$((ACTIVEMQ_PORT + 1))"}"?transport.tcpNoDelay=true"
}

# The ports are bound before the store is open, so only an answer shows that the broker is up.
activemq_answers() (
  exec 3<>"/dev/tcp/127.0.0.1/$ACTIVEMQ_PORT" || exit
  printf 'CONNECT\nlogin:tidings\npasscode:local-stack\n\n\0DISCONNECT\n\n\0' >&3
  read -r -t 5 answer <&3 && [[ $answer == CONNECTED ]]
)

await_activemq() { await activemq activemq_answers; }
