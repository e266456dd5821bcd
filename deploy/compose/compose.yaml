# The cluster on one host, at https://localhost:7443. It has one copy of each store, and those have
# public passwords or none, so they are on a network of their own and publish no port.
name: tidings

x-tidings: &tidings
  image: tidings
  pull_policy: never
  init: true
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  environment:
    TIDINGS_CONFIG: /etc/tidings/tidings.toml
  volumes:
    - ./tidings.toml:/etc/tidings/tidings.toml:ro
    - secrets:/var/lib/tidings
    - /tmp # For uploads and FFmpeg.
  networks: [site, stores]

x-role: &role
  <<: *tidings
  restart: unless-stopped
  stop_grace_period: 30s
  depends_on:
    secrets: { condition: service_completed_successfully }
    bucket: { condition: service_completed_successfully }
    mongo: { condition: service_healthy }
    # Tidings connects to the others once they are up.
    neo4j: { condition: service_started }
    redis: { condition: service_started }
    activemq: { condition: service_started }
    solr: { condition: service_started }

x-store: &store
  restart: unless-stopped
  networks: [stores]

services:
  front:
    image: nginx:1.28
    restart: unless-stopped
    command: [sh, /front.sh]
    ports: ["127.0.0.1:7443:7443"]
    volumes:
      - ./front.sh:/front.sh:ro
      - ../local/nginx.conf:/template.conf:ro
      - tls:/tls
    networks: [site]
    depends_on: # nginx looks their addresses up once.
      gateway1: { condition: service_started, restart: true }
      gateway2: { condition: service_started, restart: true }

  gateway1: &gateway
    <<: *role
    command: [serve, --roles, gateway]
  gateway2: *gateway
  subgraphs:
    <<: *role
    command: [serve, --roles, "users,social,media,feed,search,notifications"]
  worker:
    <<: *role
    command: [serve, --roles, worker]

  secrets:
    <<: *tidings
    command: [secrets, create]
  bucket:
    <<: *tidings
    entrypoint:
      - sh
      - -c
      - |
        s3() { curl --fail --silent --aws-sigv4 aws:amz:us-east-1:s3 --user tidings:local-stack "$$@" http://s3:8333/tidings; }
        for _ in $$(seq 120); do s3 --head || s3 --request PUT && exit; sleep 1; done
        exit 1
    depends_on: [s3]

  mongo:
    <<: *store
    image: mongo:8.0
    command: [--replSet, tidings, --bind_ip_all, --setParameter, transactionLifetimeLimitSeconds=10]
    volumes: ["mongo:/data/db"]
    healthcheck: # It also starts the replica set, which transactions need.
      test:
        - CMD
        - mongosh
        - --quiet
        - --eval
        - |
          try { rs.status() } catch { rs.initiate({ _id: "tidings", members: [{ _id: 0, host: "mongo:27017" }] }) }
          quit(db.hello().isWritablePrimary ? 0 : 1)
      interval: 10s
      start_period: 1m
  neo4j:
    <<: *store
    image: neo4j:5.26
    environment:
      NEO4J_AUTH: none
      NEO4J_dbms_usage__report_enabled: "false"
    volumes: ["neo4j:/data"]
  redis:
    <<: *store
    image: redis:8
    command: [redis-server, --save, "", --appendonly, "no", --maxmemory, 512mb, --maxmemory-policy, allkeys-lru]
  s3:
    <<: *store
    image: chrislusf/seaweedfs:4.18
    command:
      - server
      - -dir=/data
      - -ip=s3
      - -master.telemetry=false
      - -volume.max=0
      - -s3
      - -s3.config=/identities.json
    volumes:
      - ../local/servers/seaweedfs/identities.json:/identities.json:ro
      - s3:/data
  activemq:
    <<: *store
    image: apache/activemq-classic:6.1.7
    volumes:
      - ./activemq.xml:/opt/apache-activemq/conf/activemq.xml:ro
      - activemq:/opt/apache-activemq/data
  solr:
    <<: *store
    image: solr:9.10.1
    command: [solr-foreground, --cloud]
    environment:
      SOLR_HOST: solr # Its replicas are recorded under this name.
    volumes: ["solr:/var/solr"]

networks: # Together they are the trusted proxies of tidings.toml.
  site:
    ipam: { config: [{ subnet: 172.30.0.0/24 }] }
  stores:
    internal: true
    ipam: { config: [{ subnet: 172.30.1.0/24 }] }

volumes:
  secrets:
  tls:
  mongo:
  neo4j:
  s3:
  activemq:
  solr:
