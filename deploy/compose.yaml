# Three nodes on one machine. docs/deploy.md says how to start them.
# Clients on the host use 127.0.0.1:9876;127.0.0.1:9877;127.0.0.1:9878.
# Those in this network use broker-a:9876;broker-b:9876;broker-c:9876.
name: sluice

x-node: &node
  image: sluice
  pull_policy: never
  restart: unless-stopped
  stop_grace_period: 60s
  mem_limit: 1g
  secrets:
    - cluster

x-settings: &settings
  SLUICE_CLUSTER_MEMBERS: broker-a:5701,broker-b:5701,broker-c:5701
  SLUICE_CLUSTER_SECRET_FILE: /run/secrets/cluster
  # The ports are published on loopback only. Before you publish them elsewhere, put SLUICE_ACL_ENABLE here instead.
  SLUICE_ALLOW_OPEN_ACCESS: "true"
  # Whoever asks on this port is sent to the brokers' published ports.
  SLUICE_NAMESRV_LISTENERS: host:19876

services:
  broker-a:
    <<: *node
    environment:
      <<: *settings
      SLUICE_BROKER_NAME: broker-a
      SLUICE_BROKER_IP1: broker-a
      SLUICE_CLUSTER_HOST: broker-a
      SLUICE_BROKER_LISTENERS: host:20911@127.0.0.1:10911
    ports:
      - "127.0.0.1:9876:19876"
      - "127.0.0.1:10911:20911"
      - "127.0.0.1:8080:8080"
    volumes:
      - broker-a:/var/lib/sluice

  broker-b:
    <<: *node
    environment:
      <<: *settings
      SLUICE_BROKER_NAME: broker-b
      SLUICE_BROKER_IP1: broker-b
      SLUICE_CLUSTER_HOST: broker-b
      SLUICE_BROKER_LISTENERS: host:20911@127.0.0.1:10921
    ports:
      - "127.0.0.1:9877:19876"
      - "127.0.0.1:10921:20911"
      - "127.0.0.1:8081:8080"
    volumes:
      - broker-b:/var/lib/sluice

  broker-c:
    <<: *node
    environment:
      <<: *settings
      SLUICE_BROKER_NAME: broker-c
      SLUICE_BROKER_IP1: broker-c
      SLUICE_CLUSTER_HOST: broker-c
      SLUICE_BROKER_LISTENERS: host:20911@127.0.0.1:10931
    ports:
      - "127.0.0.1:9878:19876"
      - "127.0.0.1:10931:20911"
      - "127.0.0.1:8082:8080"
    volumes:
      - broker-c:/var/lib/sluice

secrets:
  cluster:
    environment: CLUSTER_SECRET

volumes:
  broker-a:
  broker-b:
  broker-c:
