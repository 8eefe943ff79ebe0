package io.sluice.node.internal;

import io.sluice.config.Keys;
import io.sluice.config.Settings;
import io.sluice.store.DataDirectory;
import java.io.IOException;

/** Says whether a node's disk is too full for it to be a master. For one thread. */
final class DiskWatch {
    private final ReplicaContext node;
    private boolean lacksRoom;

    DiskWatch(ReplicaContext node) {
        this.node = node;
    }

    /**
     * It takes a quarter of the reserve more to stop being full, so that masters do not come and go with each segment.
     */
    boolean isFull() throws IOException {
        Settings settings = node.settings().atStart();
        long reserveBytes = settings.get(Keys.DISK_RESERVE_BYTES);
        long neededBytes =
                reserveBytes + settings.get(Keys.MAX_MESSAGE_SIZE) + node.disk().committedBytes();
        DataDirectory directory = node.storage().directory();
        lacksRoom = directory.disk().freeBytes(directory.root()) < neededBytes + (lacksRoom ? reserveBytes / 4 : 0);

        // A quota fails writes on a disk that has room.
        return lacksRoom
                || node.roles().administered().masters().storages().stream()
                        .anyMatch(storage -> storage.broker().store().isFailing());
    }
}
