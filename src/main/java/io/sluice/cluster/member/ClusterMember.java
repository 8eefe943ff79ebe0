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
import io.sluice.cluster.member.PeerBodies.CallBack;
import io.sluice.cluster.member.PeerBodies.Follow;
import io.sluice.cluster.member.PeerBodies.OfBroker;
import io.sluice.cluster.member.PeerBodies.Status;
import io.sluice.cluster.member.PeerBodies.Submit;
import io.sluice.cluster.peer.PeerCall;
import io.sluice.cluster.peer.PeerClient;
import io.sluice.cluster.peer.PeerServer;
import io.sluice.cluster.raft.RaftLimits;
import io.sluice.cluster.raft.Voter;
import io.sluice.cluster.replica.CopyCalls;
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
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A node's membership of its cluster's catalog, from joining to leaving. Joining and closing block. */
public final class ClusterMember implements DirectBrokerCalls, Closeable {
    private static final long SETTLE_WITHIN_MS = 15_000;
    private static final int LEASE_TIMEOUT_MS = 700;
    private static final int ENTRIES_TIMEOUT_MS = 5000;
    private static final int CALL_BACK_TIMEOUT_MS = 2500;

    private final UUID process = UUID.randomUUID();
    private final LocalMember self;
    private final @Nullable RegisterBroker broker;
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
    private volatile Function<String, @Nullable LivenessLease> ownLease = broker -> null;
    private volatile Function<String, @Nullable Published> ownEntries = broker -> null;
    private volatile boolean closed;

    /**
     * Opens the catalog's port.
     *
     * @param broker null if the node does not have that role
     * @param copy this node's own, which from now on only the cluster changes
     */
    public ClusterMember(
            ClusterOptions options,
            @Nullable RegisterBroker broker,
            RaftLimits limits,
            DataDirectory directory,
            LocalJournal copy,
            Consumer<Damage> damage)
            throws IOException {
        this.broker = broker;
        self = new LocalMember(options, directory, copy, damage);
        PeerClient client = new PeerClient(options, this::answer);
        RecentChanges recent = copy.follow(RecentChanges::new);
        peers = new Peers(client, directory::clusterId);
        lifecycle = new VoterLifecycle(self, client, limits);
        leader = new Leader(copy, recent, lifecycle);
        replicas = new Replicas(peers, self);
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
     * @param factor the {@code replicationFactor} in its settings, for a cluster that it founds
     * @param waiting is told what it is waiting for
     * @throws IOException if it is refused, with the reason, or {@code cancelled}
     */
    public long join(@Nullable Integer factor, Consumer<String> waiting, BooleanSupplier cancelled) throws IOException {
        boolean first = !lifecycle.isClustered();
        Address leading =
                new Joining(self, peers, lifecycle, link, this::status, broker, factor).run(waiting, cancelled);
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

    /** Sets what the heartbeats say in {@link QuorumStatus.Present}. */
    public void report(BooleanSupplier hasStarted, BooleanSupplier routesRemoting) {
        link.report(hasStarted, routesRemoting);
    }

    /**
     * Whether the node with that address reaches this process, when it calls the address that this node goes by. It
     * blocks.
     */
    public boolean isReachedBy(Address node) {
        try {
            CallBack request = new CallBack(self.options().address());
            return peers.call(node, PeerCall.CALL_BACK, request, Status.class, CALL_BACK_TIMEOUT_MS)
                    .process()
                    .equals(process);
        } catch (IOException e) {
            return false;
        }
    }

    @Override
    public void answerWith(
            Function<String, @Nullable LivenessLease> leaseLeft, Function<String, @Nullable Published> published) {
        ownLease = leaseLeft;
        ownEntries = published;
    }

    @Override
    public LivenessLease askForLease(Address node, String name) throws IOException {
        return peers.call(node, PeerCall.LEASE, new OfBroker(name), LivenessLease.class, LEASE_TIMEOUT_MS);
    }

    @Override
    public Published askForEntries(Address node, String name) throws IOException {

        return peers.call(node, PeerCall.ENTRIES, new OfBroker(name), Published.class, ENTRIES_TIMEOUT_MS);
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
                link.leader(),
                broker == null ? null : broker.name());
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
            case CALL_BACK ->
                NodeProtocol.write(callBack(
                        NodeProtocol.readStrictly(request, CallBack.class).address()));
            case LEASE -> ofBroker(ownLease, request);
            case ENTRIES -> ofBroker(ownEntries, request);
            case MATCH_LOG -> {
                Match match = NodeProtocol.readStrictly(request, Match.class);
                yield NodeProtocol.write(replicas.masterOf(match.broker()).match(match));
            }
            case FETCH_LOG -> {
                Fetch fetch = NodeProtocol.readStrictly(request, Fetch.class);
                yield replicas.masterOf(fetch.broker()).fetch(fetch).encoded().array();
            }
            case CONFIRM_LOG -> {
                Confirm confirm = NodeProtocol.readStrictly(request, Confirm.class);
                replicas.masterOf(confirm.broker()).confirm(confirm);
                yield new byte[0];
            }
            case FOLLOW_ARCHIVE -> {
                CopyCalls.FollowArchive follow = NodeProtocol.readStrictly(request, CopyCalls.FollowArchive.class);
                yield NodeProtocol.write(replicas.masterOf(follow.broker()).followArchive(follow));
            }
            case READ_OBJECT -> replicas.read(NodeProtocol.readStrictly(request, CopyCalls.ReadObject.class));
            case READ_INDEX -> replicas.read(NodeProtocol.readStrictly(request, CopyCalls.ReadIndex.class));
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

    /** It calls members only, so that nobody can aim it at another address. */
    private Status callBack(Address node) throws IOException {
        boolean isMember = store.current()
                .members()
                .anyMatch(each -> each.member().address().equals(node));
        Status status = isMember ? peers.status(node) : null;
        if (status == null) {
            throw new IOException("This node does not reach " + node);
        }
        return status;
    }

    private static byte[] ofBroker(Function<String, ? extends @Nullable Record> answers, byte[] request)
            throws IOException {
        Record answer =
                answers.apply(NodeProtocol.readStrictly(request, OfBroker.class).broker());
        if (answer == null) {
            throw new IOException("This node does not serve that broker");
        }
        return NodeProtocol.write(answer);
    }
}
