package io.sluice.cluster.raft;

import io.sluice.cluster.peer.PeerCall;
import io.sluice.cluster.peer.PeerClient;
import io.sluice.model.Address;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.apache.ratis.conf.Parameters;
import org.apache.ratis.proto.RaftProtos.AppendEntriesReplyProto;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotReplyProto;
import org.apache.ratis.proto.RaftProtos.InstallSnapshotRequestProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteReplyProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionReplyProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionRequestProto;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.rpc.RpcFactory;
import org.apache.ratis.rpc.RpcType;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.RaftServerRpc;
import org.apache.ratis.server.ServerFactory;
import org.apache.ratis.util.IOUtils;

/** Carries Raft's four calls over the catalog's port, in place of Ratis's gRPC server. */
final class RaftTransport implements RaftServerRpc {
    private static final String PARAMETER = "sluice.transport";
    private static final int TIMEOUT_MS = 2 * RaftLimits.MAX_ELECTION_MS;
    private static final int SNAPSHOT_TIMEOUT_MS = 30_000;
    private static final int APPEND_WITHIN_MS = 30_000;

    /** Ratis makes this by its class name, and gives it the {@link #parameters}. */
    public static final class Type implements RpcType {
        @Override
        public String name() {
            return Type.class.getName();
        }

        @Override
        public RpcFactory newFactory(Parameters parameters) {
            RaftTransport transport = parameters.get(PARAMETER, RaftTransport.class);
            return new ServerFactory() {
                @Override
                public RaftServerRpc newRaftServerRpc(RaftServer server) {
                    return transport;
                }

                @Override
                public RpcType getRpcType() {
                    return Type.this;
                }
            };
        }
    }

    private final VoterIncarnation own;
    private final PeerClient client;
    private final IncarnationFiles files;
    private final Map<RaftPeerId, Address> addresses = new ConcurrentHashMap<>();

    RaftTransport(VoterIncarnation own, PeerClient client, IncarnationFiles files) {
        this.own = own;
        this.client = client;
        this.files = files;
    }

    Parameters parameters() {
        Parameters parameters = new Parameters();
        parameters.put(PARAMETER, this, RaftTransport.class);
        return parameters;
    }

    /** Hands another voter's call to the server. The state that a reply confirms is synced before it is sent. */
    byte[] answer(RaftServer server, PeerCall call, byte[] bytes) throws IOException {
        switch (call) {
            case APPEND_ENTRIES -> {
                AppendEntriesRequestProto request = AppendEntriesRequestProto.parseFrom(bytes);
                checkIsForUs(request.getServerRequest());
                // An append that a closing log has taken is never answered, and would keep this thread for good.
                CompletableFuture<AppendEntriesReplyProto> reply =
                        server.appendEntriesAsync(request).orTimeout(APPEND_WITHIN_MS, TimeUnit.MILLISECONDS);
                return IOUtils.getFromFuture(reply, () -> own).toByteArray();
            }
            case REQUEST_VOTE -> {
                RequestVoteRequestProto request = RequestVoteRequestProto.parseFrom(bytes);
                checkIsForUs(request.getServerRequest());
                RequestVoteReplyProto reply = server.requestVote(request);
                files.syncLogNames();
                return reply.toByteArray();
            }
            case INSTALL_SNAPSHOT -> {
                InstallSnapshotRequestProto request = InstallSnapshotRequestProto.parseFrom(bytes);
                checkIsForUs(request.getServerRequest());
                InstallSnapshotReplyProto reply = server.installSnapshot(request);
                if (request.getSnapshotChunk().getDone()) {
                    files.syncSnapshots();
                }
                return reply.toByteArray();
            }
            case START_ELECTION -> {
                StartLeaderElectionRequestProto request = StartLeaderElectionRequestProto.parseFrom(bytes);
                checkIsForUs(request.getServerRequest());
                return server.startLeaderElection(request).toByteArray();
            }
            default -> throw new IllegalArgumentException(call + " is not one of Raft's calls");
        }
    }

    @Override
    public AppendEntriesReplyProto appendEntries(AppendEntriesRequestProto request) throws IOException {
        return AppendEntriesReplyProto.parseFrom(
                send(request.getServerRequest(), PeerCall.APPEND_ENTRIES, request.toByteArray(), TIMEOUT_MS));
    }

    @Override
    public RequestVoteReplyProto requestVote(RequestVoteRequestProto request) throws IOException {
        files.syncLogNames(); // its vote for itself
        return RequestVoteReplyProto.parseFrom(
                send(request.getServerRequest(), PeerCall.REQUEST_VOTE, request.toByteArray(), TIMEOUT_MS));
    }

    @Override
    public InstallSnapshotReplyProto installSnapshot(InstallSnapshotRequestProto request) throws IOException {
        return InstallSnapshotReplyProto.parseFrom(send(
                request.getServerRequest(), PeerCall.INSTALL_SNAPSHOT, request.toByteArray(), SNAPSHOT_TIMEOUT_MS));
    }

    @Override
    public StartLeaderElectionReplyProto startLeaderElection(StartLeaderElectionRequestProto request)
            throws IOException {
        return StartLeaderElectionReplyProto.parseFrom(
                send(request.getServerRequest(), PeerCall.START_ELECTION, request.toByteArray(), TIMEOUT_MS));
    }

    @Override
    public void addRaftPeers(Collection<RaftPeer> peers) {
        peers.forEach(
                peer -> addresses.put(peer.getId(), VoterIncarnation.of(peer).address()));
    }

    @Override
    public RpcType getRpcType() {
        return new Type();
    }

    @Override
    public InetSocketAddress getInetSocketAddress() {
        return InetSocketAddress.createUnresolved(
                own.address().host(), own.address().port());
    }

    // The port and its connections belong to the node, which keeps them when it has no vote.

    @Override
    public void start() {}

    @Override
    public void handleException(RaftPeerId peer, Exception failure, boolean reconnect) {}

    @Override
    public void close() {}

    private byte[] send(RaftRpcRequestProto header, PeerCall call, byte[] request, int timeoutMs) throws IOException {
        RaftPeerId id = RaftPeerId.valueOf(header.getReplyId());
        Address address = addresses.get(id);
        if (address == null) {
            throw new IOException("The address of voter " + id + " is not known");
        }
        return client.call(address, call, request, timeoutMs);
    }

    /** A node that has taken over an address must not answer for the voter that was there. */
    private void checkIsForUs(RaftRpcRequestProto header) throws IOException {
        RaftPeerId wanted = RaftPeerId.valueOf(header.getReplyId());
        if (!wanted.equals(own.id())) {
            throw new IOException("This node is voter " + own.number() + ", not " + wanted);
        }
    }
}
