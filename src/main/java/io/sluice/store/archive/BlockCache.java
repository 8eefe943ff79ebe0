package io.sluice.store.archive;

import io.sluice.store.format.ObjectName;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Recent and prefetched blocks of archived objects, up to a size. Thread-safe. */
final class BlockCache {
    /** What an entry takes beside its bytes. */
    private static final int OVERHEAD_BYTES = 256;

    private record Block(ObjectName name, long from, int length) {}

    private final ArchiveStores stores;
    private final int maxBytes;
    private final Map<Block, CompletableFuture<byte[]>> blocks = new LinkedHashMap<>(16, 0.75f, true);
    private long bytes;

    BlockCache(ArchiveStores stores, int maxBytes) {
        this.stores = stores;
        this.maxBytes = maxBytes;
    }

    int maxBytes() {
        return maxBytes;
    }

    byte[] read(ObjectName name, long from, int length) throws ArchiveException {
        return ArchiveStores.await(request(new Block(name, from, length)));
    }

    /** If it fails, its reader asks again. */
    @SuppressWarnings("FutureReturnValueIgnored")
    void prefetch(ObjectName name, long from, int length) {
        request(new Block(name, from, length));
    }

    /** So that an object which has been put right is read again. */
    synchronized void forget(ObjectName name) {
        blocks.keySet().stream()
                .filter(block -> block.name.equals(name))
                .toList()
                .forEach(this::remove);
    }

    /** Those who ask for a block while it is on its way share one request. */
    private synchronized CompletableFuture<byte[]> request(Block block) {
        CompletableFuture<byte[]> known = blocks.get(block);
        if (known != null && !known.isCompletedExceptionally()) {
            return known;
        }
        CompletableFuture<byte[]> coming = stores.get(block.name, block.from, block.length);
        bytes += blocks.put(block, coming) == null ? block.length + OVERHEAD_BYTES : 0;
        while (bytes > maxBytes && blocks.size() > 1) {
            remove(blocks.keySet().iterator().next());
        }
        return coming;
    }

    private void remove(Block block) {
        bytes -= blocks.remove(block) == null ? 0 : block.length + OVERHEAD_BYTES;
    }
}
