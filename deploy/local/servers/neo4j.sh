# shellcheck shell=bash
# Neo4j Community, with Bolt on 7787, where TLS is optional.

install_neo4j() { once neo4j "$HERE/servers/neo4j/pom.xml" install_jars neo4j; }

start_neo4j() {
  local port=$((7787 + OFFSET))
  mkdir -p "$DATA/neo4j"
  ln -sfn "$TLS" "$DATA/neo4j/tls"
  sed "s/@PORT@/$port/" "$HERE/servers/neo4j/neo4j.conf" >"$DATA/neo4j/neo4j.conf"
  running neo4j || rm -f "$DATA/neo4j/ready"
  # On a small machine that runs much else, the optimising compiler costs more than it saves.
  launch neo4j "$port" "$JAVA_HOME/bin/java" -Xms512m -Xmx1g -XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=160m -XX:+UseSerialGC \
    -Djava.net.preferIPv4Stack=true --add-opens=java.base/{java.nio,java.io,sun.nio.ch}=ALL-UNNAMED \
    --class-path "$STACK/jars/neo4j/*" "$HERE/servers/neo4j/Launcher.java" "$DATA/neo4j" "$DATA/neo4j/neo4j.conf" local-stack
}

await_neo4j() { await neo4j test -f "$DATA/neo4j/ready"; }
