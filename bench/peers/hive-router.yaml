# The configuration of Hive Router, which takes its supergraph and port from variables. It has no
# exporter and reports no usage unless one is configured.
http:
  host: 127.0.0.1
log:
  level: warn
laboratory:
  enabled: false
headers:
  all:
    request:
      - propagate:
          named: authorization
traffic_shaping:
  all:
    dedupe_enabled: false
