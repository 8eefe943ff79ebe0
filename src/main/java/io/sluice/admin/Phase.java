package io.sluice.admin;

/** Where a node is in its life. */
public enum Phase {
    STARTING,
    SERVING,
    STOPPING
}
