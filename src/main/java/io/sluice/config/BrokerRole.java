package io.sluice.config;

/** RocketMQ's names for a node's place among a broker's replicas. Here the catalog decides which is the master. */
public enum BrokerRole {
    ASYNC_MASTER,
    /** It makes {@code minInSyncReplicas} at least 2, unless that is given. */
    SYNC_MASTER,
    SLAVE
}
