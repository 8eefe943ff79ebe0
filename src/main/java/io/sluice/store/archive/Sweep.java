package io.sluice.store.archive;

import io.sluice.store.format.ObjectName;
import io.sluice.store.state.ArchivedTopic;
import java.io.IOException;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Deletes the objects that a log's state does not name: those of expired or deleted topics, and uploads that were
 * never logged. With a shared store, it also moves there what the folder still has.
 *
 * @param live what the state names. It must be committed and synced.
 * @param own who sweeps. A deposed master's state is stale, so it leaves alone what a later epoch has uploaded.
 */
public record Sweep(ArchiveStores stores, ArchiveManifest live, ObjectName.Uploader own) {
    /** Returns whether the main store has every object that the state names. */
    public boolean run() throws IOException {
        FolderStore folder = stores.folder();
        folder.deletePartial();
        for (ObjectName name : stores.isShared() ? folder.names() : Set.<ObjectName>of()) {
            if (live.lists(name)) {
                stores.put(name, folder.contentOf(name));
            }
            folder.delete(name);
        }

        AtomicLong present = new AtomicLong();
        stores.call("tidied", () -> {
            stores.main().list(own.lineage(), name -> {
                if (stores.isClosed()) {
                    throw new IOException("The broker is stopping.");
                }
                if (live.lists(name)) {
                    present.incrementAndGet();
                } else if (!stores.isShared() || name.uploader().epoch() <= own.epoch()) {
                    stores.main().delete(name);
                }
            });
            return true;
        });
        return present.get()
                == live.topics().values().stream()
                        .mapToLong(ArchivedTopic::objects)
                        .sum();
    }
}
