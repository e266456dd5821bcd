# promtool test rules deploy/monitoring/alerts_test.yml
rule_files: [alerts.yml]
tests:
  - name: every alert fires on an ailing site, and none on a sound one
    interval: 1m
    input_series:
      - { series: 'up{job="tidings", instance="a"}', values: 1x40 0x40 }
      - { series: 'tidings_dependency_up{job="tidings", name="solr"}', values: 1x40 0x40 }
      - { series: 'tidings_operations_total{job="tidings", code="OK"}', values: 0+100x80 }
      - { series: 'tidings_operations_total{job="tidings", code="NOT_FOUND"}', values: 0+100x80 }
      - { series: 'tidings_operations_total{job="tidings", code="INTERNAL"}', values: 0x40 0+10x40 }
      - { series: 'tidings_http_requests_total{job="tidings", route="/media", status="201"}', values: 0+100x80 }
      - { series: 'tidings_http_requests_total{job="tidings", route="/media", status="503"}', values: 0x40 0+10x40 }
      - { series: 'tidings_operation_duration_seconds_bucket{job="tidings", kind="query", le="1"}', values: 0+100x40 4000x40 }
      - { series: 'tidings_operation_duration_seconds_bucket{job="tidings", kind="query", le="10"}', values: 0+100x80 }
      - { series: 'tidings_operation_duration_seconds_bucket{job="tidings", kind="query", le="+Inf"}', values: 0+100x80 }
      - { series: 'tidings_subgraph_fetch_duration_seconds_count{job="tidings", subgraph="feed"}', values: 0+100x80 }
      - { series: 'tidings_subgraph_fetch_failures_total{job="tidings", subgraph="feed"}', values: 0x40 0+10x40 }
      - { series: 'tidings_store_call_duration_seconds_count{job="tidings", store="mongo"}', values: 0+100x80 }
      - { series: 'tidings_store_call_failures_total{job="tidings", store="mongo"}', values: 0x40 0+10x40 }
      - { series: 'tidings_event_lag_seconds_bucket{job="tidings", consumer="feed.fanout", le="10"}', values: 0+100x40 4000x40 }
      - { series: 'tidings_event_lag_seconds_bucket{job="tidings", consumer="feed.fanout", le="60"}', values: 0+100x80 }
      - { series: 'tidings_event_lag_seconds_bucket{job="tidings", consumer="feed.fanout", le="+Inf"}', values: 0+100x80 }
      - { series: 'tidings_queue_oldest_age_seconds{job="tidings", stage="outbox", name="feed"}', values: 1x40 0+60x40 }
      - { series: 'tidings_queue_oldest_age_seconds{job="tidings", stage="delivery", name="webhook"}', values: 0+60x80 }
      - { series: 'tidings_events_total{job="tidings"}', values: 0x40 stale }
      - { series: 'tidings_dead_letters{job="tidings"}', values: 0x40 1x40 }
      - { series: 'tidings_deliveries_total{job="tidings", channel="apns", result="delivered"}', values: 0+10x80 }
      - { series: 'tidings_deliveries_total{job="tidings", channel="apns", result="failed"}', values: 0x40 0+10x40 }
      - { series: 'tidings_deliveries_total{job="tidings", channel="webhook", result="failed"}', values: 0+10x80 }
    promql_expr_test:
      - expr: count(ALERTS)
        eval_time: 40m
        exp_samples: []
      - expr: count(count by (alertname) (ALERTS{alertstate="firing"}))
        eval_time: 80m
        exp_samples: [{ labels: "{}", value: 12 }]
