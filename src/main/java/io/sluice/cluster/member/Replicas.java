package io.sluice.cluster.member;

import io.sluice.catalog.ReplicaSet;
import io.sluice.cluster.QuorumStatus;
import io.sluice.cluster.peer.PeerCall;
import io.sluice.cluster.replica.CopyCalls;
import io.sluice.cluster.replica.CopyCalls.Chunk;
import io.sluice.cluster.replica.CopyCalls.Confirm;
import io.sluice.cluster.replica.CopyCalls.Fetch;
import io.sluice.cluster.replica.CopyCalls.Match;
import io.sluice.cluster.replica.CopyCalls.Matched;
import io.sluice.cluster.replica.CopyCalls.Read;
import io.sluice.cluster.replica.IndexCopier;
import io.sluice.model.Address;
import io.sluice.store.DataDirectory;
import io.sluice.store.archive.FolderStore;
import io.sluice.store.archive.ObjectSource;
import io.sluice.store.format.LogDirectory;
import io.sluice.store.format.OtherCopy;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Carries the calls between this node's replicas and those on other nodes, on the catalog's port. Thread-safe.
 */
public final class Replicas {
    /** The master may have to read a segment or two. */
    private static final int MATCH_TIMEOUT_MS = 30_000;

    private static final int FETCH_TIMEOUT_MS = 1500;
    private static final int OBJECT_TIMEOUT_MS = 3000;

    private final Peers peers;
    private final Map<String, CopyCalls.Source> masters = new ConcurrentHashMap<>();
    private final Map<String, QuorumStatus.IdleLog> idleLogs = new ConcurrentHashMap<>();
    private final LocalMember self;

    Replicas(Peers peers, LocalMember self) {
        this.peers = peers;
        this.self = self;
    }

    /** Null while this node is not the broker's master. */
    public void serve(String broker, CopyCalls.@Nullable Source master) {
        masters.compute(broker, (same, was) -> master);
    }

    /** Sets what the next heartbeat tells the leader about this node's log of the broker. */
    public void report(String broker, QuorumStatus.@Nullable IdleLog log) {
        idleLogs.compute(broker, (same, was) -> log);
    }

    /** The master on the node with this address. */
    public CopyCalls.Source at(Address node) {
        return new CopyCalls.Source() {
            @Override
            public Matched match(Match request) throws IOException {
                return peers.call(node, PeerCall.MATCH_LOG, request, Matched.class, MATCH_TIMEOUT_MS);
            }

            @Override
            public Chunk fetch(Fetch request) throws IOException {
                return new Chunk(ByteBuffer.wrap(peers.send(node, PeerCall.FETCH_LOG, request, FETCH_TIMEOUT_MS)));
            }

            @Override
            public void confirm(Confirm request) throws IOException {
                peers.send(node, PeerCall.CONFIRM_LOG, request, FETCH_TIMEOUT_MS);
            }

            @Override
            public CopyCalls.ArchiveNews followArchive(CopyCalls.FollowArchive request) throws IOException {
                return peers.call(
                        node,
                        PeerCall.FOLLOW_ARCHIVE,
                        request,
                        CopyCalls.ArchiveNews.class,
                        CopyCalls.ARCHIVE_WAIT_MS + OBJECT_TIMEOUT_MS);
            }
        };
    }

    /** The broker's log on the node with this address, whether or not that is the master. */
    public OtherCopy copyAt(String broker, Address node) {
        return (base, position, length) -> {
            ByteArrayOutputStream all = new ByteArrayOutputStream();
            for (int asked = 0; asked < length && all.size() == asked; asked += Read.MAX_BYTES) {
                Read read = new Read(broker, base, position + asked, Math.min(length - asked, Read.MAX_BYTES));
                all.writeBytes(peers.send(node, PeerCall.READ_LOG, read, FETCH_TIMEOUT_MS));
            }
            return all.toByteArray();
        };
    }

    /** The broker's index files on the node with this address. */
    public IndexCopier.Source indexesAt(String broker, Address node) {
        return base -> peers.send(node, PeerCall.READ_INDEX, new CopyCalls.ReadIndex(broker, base), MATCH_TIMEOUT_MS);
    }

    /** The broker's archive folder on the node with this address. */
    public ObjectSource archiveAt(String broker, Address node) {
        return (name, from, length) -> {
            ByteArrayOutputStream all = new ByteArrayOutputStream();
            for (int asked = 0; asked < length && all.size() == asked; asked += Read.MAX_BYTES) {
                CopyCalls.ReadObject read =
                        new CopyCalls.ReadObject(broker, name, from + asked, Math.min(length - asked, Read.MAX_BYTES));
                byte[] answer = peers.send(node, PeerCall.READ_OBJECT, read, OBJECT_TIMEOUT_MS);
                if (answer.length == 0) {
                    throw new NoSuchFileException(name.key());
                }
                all.write(answer, 1, answer.length - 1);
            }
            return all.toByteArray();
        };
    }

    byte[] read(CopyCalls.ReadObject request) throws IOException {
        if (request.from() < 0 || request.length() < 0 || request.length() > Read.MAX_BYTES) {
            throw new IOException("The range is outside the object, or is over " + Read.MAX_BYTES + " bytes");
        }
        LogDirectory log = logOf(request.broker());
        try {
            byte[] bytes = FolderStore.in(log.disk(), log.path()).get(request.name(), request.from(), request.length());
            return ByteBuffer.allocate(1 + bytes.length).put(1, bytes).array();
        } catch (NoSuchFileException absent) {
            return new byte[0];
        }
    }

    byte[] read(CopyCalls.ReadIndex request) throws IOException {
        LogDirectory log = logOf(request.broker());
        return log.disk().readAll(log.indexFile(request.base()));
    }

    byte[] read(Read request) throws IOException {
        if (request.position() < request.base() || request.length() < 0 || request.length() > Read.MAX_BYTES) {
            throw new IOException("The range is outside the segment, or is over " + Read.MAX_BYTES + " bytes");
        }
        return logOf(request.broker()).read(request.base(), request.position(), request.length());
    }

    Map<String, QuorumStatus.IdleLog> idleLogs() {
        return Map.copyOf(idleLogs);
    }

    CopyCalls.Source masterOf(String broker) throws IOException {
        CopyCalls.Source master = masters.get(broker);
        if (master == null) {
            throw new IOException("This node is not the master of that broker");
        }
        return master;
    }

    private LogDirectory logOf(String broker) throws IOException {
        ReplicaSet.Replica replica = self.copy().catalog().replicasOf(broker).find(self.id());
        if (replica == null) {
            throw new IOException("This node has no replica of that broker");
        }
        DataDirectory directory = self.directory();
        Path path = replica.isOwn() ? directory.commitLogPath() : directory.placedLogPath(broker);
        return LogDirectory.open(directory.disk(), path, reportedAtStart -> {});
    }
}
