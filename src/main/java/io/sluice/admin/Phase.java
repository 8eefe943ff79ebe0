package io.sluice.admin;

/** Whether a node is starting, serving or stopping. */
public enum Phase {
    STARTING,
    SERVING,
    STOPPING
}
