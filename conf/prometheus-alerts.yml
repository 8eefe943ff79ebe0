# Prometheus alert rules. They expect one scrape job for each cluster; SluiceNodeDown names it.
groups:
  - name: sluice
    rules:
      - alert: SluiceNodeDown
        expr: up{job="sluice"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot be scraped."
      - alert: SluiceNodeNotReady
        expr: sluice_unready == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is not ready: {{ $labels.reason }}."
      - alert: SluiceUnderReplicated
        expr: max by (job) (sluice_under_replicated_brokers) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} of the brokers have too few replicas in sync. See sluice broker list."
      - alert: SluiceBrokerDown
        expr: sluice_brokers - sluice_live_brokers > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} has no route to {{ $value }} of the brokers."
      - alert: SluiceBrokerNotScraped
        expr: >-
          max by (job) (sluice_live_brokers)
          > (count by (job) (sluice_log_size_bytes) or 0 * count by (job) (sluice_live_brokers))
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "A live broker is not scraped. One without the admin role needs a metricsPort."
      - alert: SluiceLogStopped
        expr: sluice_log_stopped == 1
        labels: {severity: critical}
        annotations:
          summary: "The log of {{ $labels.broker }} has stopped. Check the disk, and restart {{ $labels.instance }}."
      - alert: SluiceDiskFull
        expr: sluice_disk_full == 1 or sluice_node_disk_full == 1
        labels: {severity: critical}
        annotations:
          summary: "The disk of {{ $labels.instance }} is full, so it takes no messages as a master."
      - alert: SluiceArchiveFailing
        expr: sluice_archive_failing == 1 or sluice_archive_lag_seconds > 120
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "The archive of {{ $labels.broker }} is failing or slow, so its log grows. See: sluice alert list"
      - alert: SluiceDiskFilling
        expr: predict_linear(sluice_disk_free_bytes[1h], 4 * 3600) < sluice_disk_reserve_bytes
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "At this rate the disk of {{ $labels.instance }} is full within four hours."
      - alert: SluiceDataLost
        expr: sluice_lost_places_total > 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} has found damaged data. See /api/v1/alerts."
      - alert: SluiceSendsFailing
        expr: rate(sluice_failed_batches_total[5m]) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.broker }} keeps refusing sends."
      - alert: SluiceSendsSlow
        expr: histogram_quantile(0.99, rate(sluice_send_duration_seconds_bucket[5m])) > 0.5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "One send in a hundred takes over half a second on {{ $labels.broker }}."
      - alert: SluiceSyncsSlow
        expr: histogram_quantile(0.99, rate(sluice_fsync_duration_seconds_bucket[5m])) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "One sync in a hundred takes over 250 ms on {{ $labels.instance }}."
      - alert: SluiceGroupLagging
        expr: sum by (job, group, topic) (sluice_group_lag_messages) > 100000
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.group }} is {{ $value }} messages behind on {{ $labels.topic }}."
      - alert: SluiceDeadLetters
        expr: sum by (job) (increase(sluice_dead_lettered_messages_total[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "Messages have become dead letters."
      - alert: SluiceCreationsRefused
        expr: sum by (job, reason) (increase(sluice_refused_creations_total[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "Producers send to topics that are not created: {{ $labels.reason }}."
      - alert: SluiceManyTopicsCreated
        expr: max by (job) (increase(sluice_topic_creations_total{origin="automatic"}[1h])) > 100
        labels: {severity: warning}
        annotations:
          summary: "First sends have created over 100 topics in an hour."
