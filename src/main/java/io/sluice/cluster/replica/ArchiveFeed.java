package io.sluice.cluster.replica;

import io.sluice.cluster.replica.CopyCalls.ArchiveNews;
import io.sluice.cluster.replica.CopyCalls.FollowArchive;
import io.sluice.store.archive.ArchiveManifest;
import io.sluice.thread.Threads;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A master's side of copying the archive's folder: the manifest that replicas follow, and how far each has. It has its
 * own lock, so that waiting replicas are not woken by every commit.
 */
final class ArchiveFeed {
    private record Copied(long run, long version) {}

    private final Map<String, Copied> copied = new HashMap<>();
    private @Nullable ArchiveManifest manifest;
    private long version;

    /** The version that has every object which the log may name. A replica needs it to get in sync. */
    private volatile long required;

    synchronized void publish(ArchiveManifest next) {
        manifest = next;
        version++;
        if (version == 1 && next.copies() && !next.topics().isEmpty()) {
            required = version;
        }
        notifyAll();
    }

    synchronized ArchiveNews follow(FollowArchive request) {
        copied.put(request.nodeId(), new Copied(request.run(), request.version()));
        Threads.await(this, () -> version != request.version(), CopyCalls.ARCHIVE_WAIT_MS);
        ArchiveManifest now = manifest;
        if (now == null || version == request.version()) {
            return new ArchiveNews(request.version(), null);
        }
        boolean lacksOne = now.added() != null && request.version() == version - 1;
        return new ArchiveNews(version, lacksOne ? new ArchiveManifest(Map.of(), now.added(), true, false) : now);
    }

    /** Returns whether those nodes have the latest version. If so, it is required from now on. */
    synchronized boolean requireLatest(Collection<String> nodeIds) {
        boolean haveIt = nodeIds.stream().map(copied::get).allMatch(each -> each != null && each.version == version);
        if (haveIt) {
            required = version;
        }
        return haveIt;
    }

    boolean hasRequired(String nodeId, long run) {
        if (required == 0) {
            return true;
        }
        synchronized (this) {
            Copied own = copied.get(nodeId);
            return own != null && own.run == run && own.version >= required;
        }
    }
}
