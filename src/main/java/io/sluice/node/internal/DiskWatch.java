package io.sluice.node.internal;

import io.sluice.broker.operate.LocalMasters;
import io.sluice.config.Keys;
import io.sluice.config.Settings;
import io.sluice.store.DataDirectory;
import io.sluice.store.Store;
import java.io.IOException;
import java.util.List;

/** Says whether a node's disk is too full for it to be a master. For one thread. */
final class DiskWatch {
    private final DataDirectory directory;
    private final LocalMasters masters;
    private final long reserveBytes;
    private final int maxMessageBytes;

    /** What was needed when it became full. Once its masters have gone, it no longer knows what they set aside. */
    private long neededBytes;

    DiskWatch(DataDirectory directory, LocalMasters masters, Settings settings) {
        this.directory = directory;
        this.masters = masters;
        this.reserveBytes = settings.get(Keys.DISK_RESERVE_BYTES);
        this.maxMessageBytes = settings.get(Keys.MAX_MESSAGE_SIZE);
    }

    /** It takes a quarter of the reserve more to stop being full, so that masters do not come and go with each segment. */
    boolean isFull() throws IOException {
        List<Store> stores = masters.storages().stream()
                .map(storage -> storage.broker().store())
                .toList();
        long nowNeeded = reserveBytes
                + maxMessageBytes
                + stores.stream().mapToLong(Store::committedBytes).sum();
        long freeBytes = directory.disk().freeBytes(directory.root());
        if (freeBytes < nowNeeded) {
            neededBytes = Math.max(neededBytes, nowNeeded + reserveBytes / 4);
        } else if (freeBytes >= neededBytes) {
            neededBytes = 0;
        }
        return neededBytes > 0
                || stores.stream().anyMatch(Store::isFailing); // a quota fails writes on a disk with room
    }
}
