package io.sluice.config;

/** A part that a node can run. */
public enum Role {
    NAMESRV,
    BROKER,
    ADMIN
}
