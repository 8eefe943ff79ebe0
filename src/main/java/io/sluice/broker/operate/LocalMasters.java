package io.sluice.broker.operate;

import io.sluice.cluster.NotMasterException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The brokers whose master is in this process. In a cluster they come and go. Thread-safe. */
public final class LocalMasters {
    private final Map<String, LocalMaster> masters = new ConcurrentSkipListMap<>();
    private final AtomicLong bytesInFlight = new AtomicLong();

    /** The term lasts until the result is closed. */
    public AutoCloseable add(StorageProbe storage) {
        String name = storage.broker().options().name();
        LocalMaster master = new LocalMaster(storage);
        masters.put(name, master);
        return () -> {
            masters.remove(name);
            master.end();
        };
    }

    public @Nullable LocalMaster find(String broker) {
        return masters.get(broker);
    }

    /** Throws {@link NotMasterException} unless it is here. */
    public LocalMaster get(String broker) {
        LocalMaster master = find(broker);
        if (master == null) {
            throw NotMasterException.of(broker);
        }
        return master;
    }

    /** In the order of the brokers' names. */
    public List<StorageProbe> storages() {
        return masters.values().stream().map(LocalMaster::storage).toList();
    }

    /** Of the writes that any of them has accepted, and that are not done. They share one budget. */
    public AtomicLong bytesInFlight() {
        return bytesInFlight;
    }
}
