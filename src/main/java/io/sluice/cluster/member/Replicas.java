package io.sluice.cluster.member;

import io.sluice.cluster.QuorumStatus;
import io.sluice.cluster.peer.PeerCall;
import io.sluice.cluster.replica.CopyCalls;
import io.sluice.cluster.replica.CopyCalls.Chunk;
import io.sluice.cluster.replica.CopyCalls.Confirm;
import io.sluice.cluster.replica.CopyCalls.Fetch;
import io.sluice.cluster.replica.CopyCalls.Match;
import io.sluice.cluster.replica.CopyCalls.Matched;
import io.sluice.cluster.replica.CopyCalls.Read;
import io.sluice.model.Address;
import io.sluice.store.DataDirectory;
import io.sluice.store.format.LogDirectory;
import io.sluice.store.format.OtherCopy;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Carries the calls between this node's replica and the broker's other replicas, on the catalog's port. Thread-safe.
 */
public final class Replicas {
    /** The master may have to read a segment or two. */
    private static final int MATCH_TIMEOUT_MS = 30_000;

    private static final int FETCH_TIMEOUT_MS = 1500;

    private final Peers peers;
    private final DataDirectory directory;
    private volatile CopyCalls.@Nullable Source own;
    private volatile QuorumStatus.@Nullable IdleLog idleLog;

    Replicas(Peers peers, DataDirectory directory) {
        this.peers = peers;
        this.directory = directory;
    }

    /** Null while this node is not a master. */
    public void serve(CopyCalls.@Nullable Source master) {
        own = master;
    }

    /** Sets what the next heartbeat tells the leader about this replica's log. */
    public void report(QuorumStatus.@Nullable IdleLog log) {
        idleLog = log;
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
        };
    }

    /** The log of the node with this address, whether or not it is the master. */
    public OtherCopy copyAt(Address node) {
        return (base, position, length) -> {
            ByteArrayOutputStream all = new ByteArrayOutputStream();
            for (int asked = 0; asked < length && all.size() == asked; asked += Read.MAX_BYTES) {
                Read read = new Read(base, position + asked, Math.min(length - asked, Read.MAX_BYTES));
                all.writeBytes(peers.send(node, PeerCall.READ_LOG, read, FETCH_TIMEOUT_MS));
            }
            return all.toByteArray();
        };
    }

    byte[] read(Read request) throws IOException {
        if (request.position() < request.base() || request.length() < 0 || request.length() > Read.MAX_BYTES) {
            throw new IOException("The range is outside the segment, or is over " + Read.MAX_BYTES + " bytes");
        }
        return LogDirectory.open(directory.disk(), directory.commitLogPath(), reportedAtStart -> {})
                .read(request.base(), request.position(), request.length());
    }

    QuorumStatus.@Nullable IdleLog idleLog() {
        return idleLog;
    }

    CopyCalls.Source own() throws IOException {
        CopyCalls.Source master = own;
        if (master == null) {
            throw new IOException("This node is not a master");
        }
        return master;
    }
}
