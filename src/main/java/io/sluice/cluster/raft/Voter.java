package io.sluice.cluster.raft;

import io.sluice.catalog.CatalogJson;
import io.sluice.catalog.Change;
import io.sluice.catalog.journal.LocalJournal;
import io.sluice.cluster.peer.PeerCall;
import io.sluice.cluster.peer.PeerClient;
import io.sluice.model.ErrorCode;
import io.sluice.thread.Threads;
import java.io.Closeable;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.ratis.proto.RaftProtos.ServerRpcProto;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.Message;
import org.apache.ratis.protocol.RaftClientReply;
import org.apache.ratis.protocol.RaftClientRequest;
import org.apache.ratis.protocol.RaftGroup;
import org.apache.ratis.protocol.RaftGroupId;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.protocol.SetConfigurationRequest;
import org.apache.ratis.protocol.TransferLeadershipRequest;
import org.apache.ratis.rpc.CallId;
import org.apache.ratis.server.RaftConfiguration;
import org.apache.ratis.server.RaftServer;
import org.apache.ratis.server.storage.RaftStorage.StartupOption;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;
import org.apache.ratis.util.IOUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running Ratis server, for one voter incarnation. Thread-safe. */
public final class Voter implements Closeable {
    private static final Logger LOG = LoggerFactory.getLogger(Voter.class);
    private static final long COMMIT_WITHIN_MS = 2000;
    private static final long HAND_OVER_WITHIN_MS = 1000;
    private static final long CLOSE_WITHIN_MS = 5000;

    /** Leaves room for what Ratis wraps around it. */
    private static final int MAX_CHANGE_BYTES = RaftLimits.MAX_ENTRY_BYTES - 1024;

    public enum Start {
        /** With new files, as the only voter. */
        FOUND,
        /** With new files, to wait for the leader. */
        JOIN,
        RESUME
    }

    private final VoterIncarnation incarnation;
    private final RaftTransport transport;
    private final RaftServer server;
    private final RaftServer.Division division;
    private final ClientId clientId = ClientId.randomId();

    /** Keeps commits and leadership transfers apart. A commit during a transfer would fail with an unknown outcome. */
    private final Object leading = new Object();

    private volatile boolean closed;

    private Voter(
            VoterIncarnation incarnation, RaftTransport transport, RaftServer server, RaftServer.Division division) {
        this.incarnation = incarnation;
        this.transport = transport;
        this.server = server;
        this.division = division;
    }

    public static Voter start(
            VoterIncarnation incarnation,
            Start start,
            IncarnationFiles files,
            RaftLimits limits,
            LocalJournal copy,
            PeerClient client)
            throws IOException {
        RaftGroupId group = RaftGroupId.valueOf(files.clusterId());
        RaftTransport transport = new RaftTransport(incarnation, client, files);
        files.disk().createDirectory(files.root());
        RaftServer server = RaftServer.newBuilder()
                .setServerId(incarnation.id())
                .setGroup(RaftGroup.valueOf(group, start == Start.FOUND ? List.of(incarnation.peer()) : List.of()))
                .setOption(start == Start.RESUME ? StartupOption.RECOVER : StartupOption.FORMAT)
                .setProperties(limits.toProperties(files.root()))
                .setParameters(transport.parameters())
                .setStateMachine(new CatalogMachine(copy, files))
                .setThreadGroup(Thread.currentThread().getThreadGroup())
                .build();
        try {
            server.start();
            return new Voter(incarnation, transport, server, server.getDivision(group));
        } catch (IOException | RuntimeException e) {
            server.close();
            throw new IOException("The catalog's log in " + files.root() + " cannot be used: " + e, e);
        }
    }

    public VoterIncarnation incarnation() {
        return incarnation;
    }

    /**
     * Ratis closes by itself when it learns that it is no longer a voter. After a failed write it goes on answering,
     * but never writes again, and so is no use to a quorum.
     */
    public boolean isAlive() {
        return division.getInfo().isAlive() && !((CatalogMachine) division.getStateMachine()).hasLogFailed();
    }

    /** Whether it has applied all that earlier leaders committed, and has just heard from most of the voters. */
    public boolean leads() {
        if (!division.getInfo().isLeaderReady()) {
            return false;
        }
        List<RaftPeerId> heard = followersHeard();
        List<VoterIncarnation> voters = voters();
        return 2
                        * voters.stream()
                                .filter(voter -> voter.equals(incarnation) || heard.contains(voter.id()))
                                .count()
                > voters.size();
    }

    /** While they are being changed, both the old and the new. */
    public List<VoterIncarnation> voters() {
        return division.getRaftConf().getAllPeers().stream()
                .map(VoterIncarnation::of)
                .distinct()
                .toList();
    }

    /** Whether the last change to the {@link #voters} is committed. */
    public boolean areVotersSettled() {
        RaftConfiguration configuration = division.getRaftConf();
        return configuration.getPreviousPeers().isEmpty()
                && division.getInfo().getLastAppliedIndex() >= configuration.getLogEntryIndex();
    }

    /**
     * If it leads, it transfers leadership to the successor that it heard from last. It blocks, and may not succeed.
     */
    public void handOver(List<VoterIncarnation> successors) throws IOException {
        List<RaftPeerId> heard = leads() ? followersHeard() : List.of();
        RaftPeerId successor = heard.stream()
                .filter(id -> successors.stream().anyMatch(each -> each.id().equals(id)))
                .findFirst()
                .orElse(null);
        if (successor != null) {
            synchronized (leading) {
                server.transferLeadership(new TransferLeadershipRequest(
                        clientId, incarnation.id(), group(), CallId.getAndIncrement(), successor, HAND_OVER_WITHIN_MS));
            }
        }
    }

    /**
     * Blocks until a new voter has caught up and the change is committed. This one must be among them: a leader that
     * removes itself closes while it holds Ratis's lock, and waits for good on any commit that needs that lock.
     */
    public void changeVoters(List<VoterIncarnation> voters) throws IOException {
        List<RaftPeer> peers = voters.stream().map(VoterIncarnation::peer).toList();
        RaftClientReply reply = server.setConfiguration(
                new SetConfigurationRequest(clientId, incarnation.id(), group(), CallId.getAndIncrement(), peers));
        if (!reply.isSuccess()) {
            throw reply.getException();
        }
    }

    /**
     * Blocks until the change is committed and applied. Returns false if it never will be: another with its index came
     * first, or the lead is changing hands.
     *
     * @throws IOException if the change may yet be committed
     */
    public boolean commit(Change change) throws IOException {
        byte[] bytes = CatalogJson.encode(change);
        if (bytes.length > MAX_CHANGE_BYTES) {
            throw ErrorCode.LIMIT_REACHED.exception("The change to '%s' takes %s bytes, over the limit of %s."
                    .formatted(change.audit().subject(), bytes.length, MAX_CHANGE_BYTES));
        }
        RaftClientRequest request = RaftClientRequest.newBuilder()
                .setClientId(clientId)
                .setServerId(incarnation.id())
                .setGroupId(group())
                .setCallId(CallId.getAndIncrement())
                .setMessage(Message.valueOf(ByteString.copyFrom(bytes)))
                .setType(RaftClientRequest.writeRequestType())
                .build();
        RaftClientReply reply;
        synchronized (leading) {
            if (!division.getInfo().isLeader()) {
                return false;
            }
            reply = IOUtils.getFromFuture(
                    server.submitClientRequestAsync(request).orTimeout(COMMIT_WITHIN_MS, TimeUnit.MILLISECONDS),
                    () -> incarnation);
        }
        // Ratis gives these two only before it appends.
        if (reply.getLeaderSteppingDownException() != null || reply.getLeaderNotReadyException() != null) {
            return false;
        }
        if (!reply.isSuccess()) {
            throw reply.getException();
        }
        return reply.getMessage().getContent().equals(CatalogMachine.APPLIED.getContent());
    }

    public byte[] answer(PeerCall call, byte[] request) throws IOException {
        if (closed) {
            throw new IOException("This voter is stopping");
        }
        return transport.answer(server, call, request);
    }

    /** A leader first hands over, which spares the others the wait for an election. */
    @Override
    public void close() throws IOException {
        try {
            handOver(voters());
        } catch (IOException e) {
            LOG.debug("The catalog's leader did not hand over", e);
        } finally {
            closed = true;
            closeDivision();
            server.close();
        }
    }

    /**
     * Ratis 3.3 holds its log's lock while it waits for the thread that trims the log's cache, which just after an
     * election may be waiting for that lock. An interrupt ends the wait, and what was promised is on the disk already.
     */
    private void closeDivision() {
        if (!Threads.runWithin("sluice-voter-stop", division::close, CLOSE_WITHIN_MS)) {
            LOG.info("The catalog's log did not close in {} ms, and was interrupted", CLOSE_WITHIN_MS);
        }
    }

    /** The one that answered last comes first. */
    private List<RaftPeerId> followersHeard() {
        return division.getInfo().getRoleInfoProto().getLeaderInfo().getFollowerInfoList().stream()
                .filter(follower -> follower.getLastRpcElapsedTimeMs() < RaftLimits.MAX_ELECTION_MS)
                .sorted(Comparator.comparingLong(ServerRpcProto::getLastRpcElapsedTimeMs))
                .map(follower -> RaftPeerId.valueOf(follower.getId().getId()))
                .toList();
    }

    private RaftGroupId group() {
        return division.getMemberId().getGroupId();
    }
}
