package io.sluice.ops.local;

import io.sluice.config.Settings;

/** The settings of the node in this process. Thread-safe. */
public interface OwnSettings {
    String nodeId();

    /** What the node was started with. */
    Settings atStart();

    /** What its file, environment and flags said when they were last read. */
    Settings latest();

    /** The same under an operator's overrides, unless those are in conflict with it. */
    Settings overridden();
}
