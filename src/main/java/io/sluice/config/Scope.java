package io.sluice.config;

/** The scope of a setting, which decides how it can be changed while nodes run. */
public enum Scope {
    /** One value for all nodes, kept in the catalog. */
    CLUSTER,
    /** A node's own, which an operator may override over the network. */
    NODE,
    /** A node follows edits to its file, and nothing else: whoever can reach a port must not widen an allow-list. */
    FILE,
    /** It is read once, at the start. */
    START
}
