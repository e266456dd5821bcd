# Prometheus alerting rules for a site whose processes are scraped under jobs that start with "tidings".
# docs/monitoring.md says what to do about each.
groups:
  - name: tidings
    rules:
      - alert: TidingsProcessDown
        expr: up{job=~"tidings.*"} == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} does not answer scrapes."

      - alert: TidingsDependencyDown
        expr: min by (job, name) (tidings_dependency_up) == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "A process cannot reach {{ $labels.name }}."

      - alert: TidingsOperationsFailing
        expr: |
          sum by (job) (rate(tidings_operations_total{code=~"INTERNAL|UNAVAILABLE"}[5m]))
            / sum by (job) (rate(tidings_operations_total[5m])) > 0.01
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "{{ $value | humanizePercentage }} of operations fail through the site's fault."

      - alert: TidingsRequestsFailing
        expr: |
          sum by (job, route) (rate(tidings_http_requests_total{status=~"5..", route!="/readyz"}[5m]))
            / sum by (job, route) (rate(tidings_http_requests_total[5m])) > 0.05
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value | humanizePercentage }} of requests to {{ $labels.route }} get a 5xx status."

      - alert: TidingsQueriesSlow
        expr: histogram_quantile(0.99, sum by (job, le) (rate(tidings_operation_duration_seconds_bucket{kind="query"}[5m]))) > 1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "One query in a hundred takes over {{ $value | humanizeDuration }}."

      - alert: TidingsSubgraphFailing
        expr: |
          sum by (job, subgraph) (rate(tidings_subgraph_fetch_failures_total[5m]))
            / sum by (job, subgraph) (rate(tidings_subgraph_fetch_duration_seconds_count[5m])) > 0.05
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value | humanizePercentage }} of fetches from {{ $labels.subgraph }} get no answer."

      - alert: TidingsStoreFailing
        expr: |
          sum by (job, store) (rate(tidings_store_call_failures_total[5m]))
            / sum by (job, store) (rate(tidings_store_call_duration_seconds_count[5m])) > 0.01
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value | humanizePercentage }} of calls to {{ $labels.store }} fail."

      - alert: TidingsFanOutLagging
        expr: histogram_quantile(0.99, sum by (job, le) (rate(tidings_event_lag_seconds_bucket{consumer="feed.fanout"}[5m]))) > 10
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "One post in a hundred takes over {{ $value | humanizeDuration }} to reach feeds."

      - alert: TidingsQueueStalled
        expr: max by (job, stage, name) (tidings_queue_oldest_age_seconds{stage=~"outbox|consumer"}) > 600
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "An event has waited {{ $value | humanizeDuration }} at the {{ $labels.stage }} {{ $labels.name }}."

      - alert: TidingsNoWorker
        expr: absent(tidings_events_total)
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "No process with the worker role is being scraped."

      - alert: TidingsDeadLetters
        expr: max by (job) (tidings_dead_letters) > 0
        labels: { severity: warning }
        annotations:
          summary: "Consumers have given up on {{ $value }} events: run tidings queue."

      - alert: TidingsPushFailing
        expr: |
          sum by (job, channel) (rate(tidings_deliveries_total{channel!="webhook", result=~"retried|failed"}[15m]))
            / sum by (job, channel) (rate(tidings_deliveries_total{result=~"delivered|retried|failed"}[15m])) > 0.25
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value | humanizePercentage }} of attempts to push by {{ $labels.channel }} fail."
