package io.sluice.cluster.member;

import io.sluice.catalog.Membership;
import io.sluice.catalog.command.RegisterBroker;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.catalog.journal.LocalJournal;
import io.sluice.cluster.ClusterOptions;
import io.sluice.cluster.ClusterPorts;
import io.sluice.cluster.DirectBrokerCalls;
import io.sluice.cluster.LivenessLease;
import io.sluice.cluster.NodeProtocol;
import io.sluice.cluster.Published;
import io.sluice.cluster.QuorumStatus;
import io.sluice.cluster.member.PeerBodies.Follow;
import io.sluice.cluster.member.PeerBodies.Status;
import io.sluice.cluster.member.PeerBodies.Submit;
import io.sluice.cluster.peer.PeerCall;
import io.sluice.cluster.peer.PeerClient;
import io.sluice.cluster.peer.PeerServer;
import io.sluice.cluster.raft.RaftLimits;
import io.sluice.cluster.raft.Voter;
import io.sluice.cluster.replica.CopyCalls.Confirm;
import io.sluice.cluster.replica.CopyCalls.Fetch;
import io.sluice.cluster.replica.CopyCalls.Match;
import io.sluice.cluster.replica.CopyCalls.Read;
import io.sluice.model.Address;
import io.sluice.store.DataDirectory;
import io.sluice.store.format.Damage;
import io.sluice.thread.Threads;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A node's membership of its cluster's catalog, from joining to leaving. Joining and closing block. */
public final class ClusterMember implements DirectBrokerCalls, Closeable {
    private static final long SETTLE_WITHIN_MS = 15_000;
    private static final int LEASE_TIMEOUT_MS = 700;
    private static final int ENTRIES_TIMEOUT_MS = 5000;

    private final UUID process = UUID.randomUUID();
    private final LocalMember self;
    private final Peers peers;
    private final VoterLifecycle lifecycle;
    private final Leader leader;
    private final Replicas replicas;
    private final Elector elector;
    private final LeaderLink link;
    private final ClusterCatalogStore store;
    private final PeerServer server;
    private final Thread supervisor;
    private final CompletableFuture<String> expelled = new CompletableFuture<>();
    private volatile Supplier<@Nullable LivenessLease> ownLease = () -> null;
    private volatile Supplier<@Nullable Published> ownEntries = () -> null;
    private volatile boolean closed;

    /** Opens the catalog's port. {@code copy} is this node's own, and from now on only the cluster changes it. */
    public ClusterMember(
            ClusterOptions options,
            RaftLimits limits,
            DataDirectory directory,
            LocalJournal copy,
            Consumer<Damage> damage)
            throws IOException {
        self = new LocalMember(options, directory, copy, damage);
        PeerClient client = new PeerClient(options, this::answer);
        RecentChanges recent = copy.follow(RecentChanges::new);
        peers = new Peers(client, directory::clusterId);
        lifecycle = new VoterLifecycle(self, client, limits);
        leader = new Leader(copy, recent, lifecycle);
        replicas = new Replicas(peers, directory);
        elector = new Elector(self, lifecycle, leader, client);
        link = new LeaderLink(self, peers, lifecycle, replicas);
        store = new ClusterCatalogStore(self, peers, link, recent);
        supervisor = Threads.daemon(
                "sluice-voters", new VoterSupervisor(self, lifecycle, leader, link, () -> closed || expelled.isDone()));
        server = PeerServer.listen(
                options.bindHost(), ClusterPorts.catalog(options.address().port()), options.secret(), this::answer);
    }

    /**
     * Returns once this node has caught up, with the number of its run: see {@link Membership#run}.
     *
     * @param broker null if the node does not have that role
     * @throws IOException if it is refused, with the reason, or {@code cancelled}
     */
    public long join(@Nullable RegisterBroker broker, BooleanSupplier cancelled) throws IOException {
        boolean first = !lifecycle.isClustered();
        Address leading = new Joining(self, peers, lifecycle, link, this::status, broker).run(cancelled);
        long run = Objects.requireNonNull(self.membership()).run();
        lifecycle.followCatalog(null);
        store.follow(now -> (after, change) -> checkIsStillOurs(run));
        link.start(leading);
        supervisor.start();
        elector.start();
        Threads.poll(() -> cancelled.getAsBoolean() || isSettled(first), SETTLE_WITHIN_MS);
        return run;
    }

    public CatalogStore catalog() {
        return store;
    }

    public Replicas replicas() {
        return replicas;
    }

    /** Asks the leader, or fails with {@code NO_QUORUM}. */
    public CompletableFuture<QuorumStatus> quorumStatus() {
        return store.quorumStatus();
    }

    @Override
    public void answerWith(Supplier<@Nullable LivenessLease> leaseLeft, Supplier<@Nullable Published> published) {
        ownLease = leaseLeft;
        ownEntries = published;
    }

    @Override
    public LivenessLease askForLease(Address node) throws IOException {
        return peers.call(node, PeerCall.LEASE, null, LivenessLease.class, LEASE_TIMEOUT_MS);
    }

    @Override
    public Published askForEntries(Address node) throws IOException {

        return peers.call(node, PeerCall.ENTRIES, null, Published.class, ENTRIES_TIMEOUT_MS);
    }

    /** Completes, with the reason, if the cluster no longer knows this process as the node. It must then stop. */
    public CompletableFuture<String> expelled() {
        return expelled;
    }

    @Override
    public void close() throws IOException {
        closed = true;
        store.close();
        leader.close();
        elector.close();
        Threads.join(supervisor);
        try (server;
                link) {
            lifecycle.close();
        }
    }

    /** At a first start it also waits for the other seeds, so that the first topics are placed on all of them. */
    private boolean isSettled(boolean first) {
        List<Address> joined =
                store.current().members().map(node -> node.member().address()).toList();
        List<Long> counted = link.voters();
        long incarnation = self.wantedIncarnation();
        return (!first
                        || !self.options().isSeed()
                        || joined.containsAll(self.options().seeds()))
                && (incarnation == Membership.NO_VOTE || (counted != null && counted.contains(incarnation)));
    }

    private void checkIsStillOurs(long run) {
        Membership now = self.membership();
        if (now == null) {
            expelled.complete("This node has been removed from its cluster, or replaced by another at its address.");
        } else if (now.run() != run) {
            expelled.complete("A copy of this node's data directory has been started at " + now.address() + ".");
        }
    }

    private Status status() {
        return new Status(
                self.options().address(),
                self.id(),
                process,
                self.directory().clusterId(),
                self.copy().catalog().index(),
                lifecycle.isClustered(),
                self.options().seeds(),
                lifecycle.leading() != null,
                link.leader());
    }

    /** Any node may ask for the status, so that it can join. Raft checks the cluster's id by itself. */
    private byte[] answer(PeerCall call, byte[] bytes) throws IOException {
        byte[] request = call == PeerCall.STATUS || call.isRaft() ? bytes : peers.open(bytes);
        return switch (call) {
            case STATUS -> NodeProtocol.write(status());
            case SUBMIT -> NodeProtocol.write(leader.submit(NodeProtocol.readStrictly(request, Submit.class)));
            case FOLLOW -> NodeProtocol.write(leader.follow(NodeProtocol.readStrictly(request, Follow.class)));
            case SNAPSHOT -> NodeProtocol.write(store.current().snapshot());
            case QUORUM_STATUS -> NodeProtocol.write(leader.quorumStatus());
            case LEASE -> ofBroker(ownLease.get());
            case ENTRIES -> ofBroker(ownEntries.get());
            case MATCH_LOG -> NodeProtocol.write(replicas.own().match(NodeProtocol.readStrictly(request, Match.class)));
            case FETCH_LOG ->
                replicas.own()
                        .fetch(NodeProtocol.readStrictly(request, Fetch.class))
                        .encoded()
                        .array();
            case CONFIRM_LOG -> {
                replicas.own().confirm(NodeProtocol.readStrictly(request, Confirm.class));
                yield new byte[0];
            }
            case READ_LOG -> replicas.read(NodeProtocol.readStrictly(request, Read.class));
            case REQUEST_VOTE, APPEND_ENTRIES, INSTALL_SNAPSHOT, START_ELECTION -> {
                Voter voter = lifecycle.voter();
                if (voter == null) {
                    throw new IOException("This node has no voter running");
                }
                yield voter.answer(call, request);
            }
        };
    }

    private static byte[] ofBroker(@Nullable Record answer) throws IOException {
        if (answer == null) {
            throw new IOException("This node has no broker serving");
        }
        return NodeProtocol.write(answer);
    }
}
