package io.sluice.node.internal;

import io.sluice.broker.operate.StorageProbe;
import io.sluice.cluster.LiveBroker;
import org.jspecify.annotations.Nullable;

/** The broker that this process is serving, if any. In a cluster that comes and goes. Thread-safe. */
final class OwnBroker {
    private volatile @Nullable StorageProbe storage;
    private volatile @Nullable LiveBroker live;

    @Nullable
    StorageProbe storage() {
        return storage;
    }

    @Nullable
    LiveBroker live() {
        return live;
    }

    /** Until the parts close. */
    void hold(StorageProbe opened, Closeables parts) {
        storage = opened;
        parts.add(() -> {
            storage = null;
            live = null;
        });
    }

    void serving(LiveBroker broker) {
        live = broker;
    }
}
