# Three nodes on one machine, each with a replica of every broker. docs/deploy.md says how to start them.
# Clients on the host use 127.0.0.1:9876;127.0.0.1:9877;127.0.0.1:9878.
# Those in this network use broker-a:9876;broker-b:9876;broker-c:9876.
name: sluice

x-node: &node
  image: sluice
  pull_policy: never
  restart: unless-stopped
  # A stopping node hands over, and forwards RocketMQ's requests for up to twice handoverGrace.
  stop_grace_period: 120s
  mem_limit: 1g
  secrets:
    - cluster

x-settings: &settings
  SLUICE_CLUSTER_MEMBERS: broker-a:5701,broker-b:5701,broker-c:5701
  SLUICE_CLUSTER_SECRET_FILE: /run/secrets/cluster
  # The ports are published on loopback only. Before you publish them elsewhere, put SLUICE_ACL_ENABLE here instead.
  SLUICE_ALLOW_OPEN_ACCESS: "true"
  # Whoever asks on this port is sent to the brokers' published ports. Each range below has those of four replicas,
  # which are 3 apart, and each one's VIP channel, which is 2 below it.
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
      - "127.0.0.1:10909-10920:20909-20920"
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
      SLUICE_BROKER_LISTENERS: host:20911@127.0.0.1:11011
    ports:
      - "127.0.0.1:9877:19876"
      - "127.0.0.1:11009-11020:20909-20920"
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
      SLUICE_BROKER_LISTENERS: host:20911@127.0.0.1:11111
    ports:
      - "127.0.0.1:9878:19876"
      - "127.0.0.1:11109-11120:20909-20920"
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
