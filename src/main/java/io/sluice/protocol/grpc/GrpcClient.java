package io.sluice.protocol.grpc;

import com.google.protobuf.Message;
import io.sluice.broker.api.BrokerLink;
import io.sluice.broker.api.CallerContext;
import io.sluice.broker.api.Gateway;
import io.sluice.broker.api.TransactionService;
import io.sluice.security.RequiredPermission;
import io.sluice.security.SecurityContext;
import io.sluice.wire.Language;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.Promise;
import java.net.InetSocketAddress;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** One producer or consumer on one connection. It belongs to that connection's event loop. */
final class GrpcClient implements CallerContext {
    /** While it has not taken this much of its answers, its receives lease nothing. */
    private static final long MAX_UNSENT_BYTES = 16 << 20;

    /** Every SDK sends a heartbeat at least twice a minute. */
    private static final int MAX_SILENT_TICKS = 120;

    private static final int MAX_RELEASE_LENGTH = 64;

    /** These SDKs keep gRPC's default limit. A larger message would fail its whole call. */
    private static final Set<Language> LIMITED = Set.of(Language.NODE_JS, Language.DOTNET, Language.RUST);

    private static final int LIMITED_BYTES = 4 << 20;

    private final String id;
    private final Language language;
    private final String release;
    private final GrpcConnection connection;
    private final SecurityContext security;
    private final Context context;
    private final Promise<Void> closed = Promise.promise();
    private final SendGate sends = new SendGate();
    private final Gateway.Links links;
    private final ConsumerState subscriptions = new ConsumerState(this);
    private final LeaseRenewer renewer = new LeaseRenewer(this);
    private final AckBatcher acks = new AckBatcher(this);
    private final Set<String> producedTopics = new LinkedHashSet<>();
    private @Nullable GrpcCall telemetry;
    private long heapBytes;
    private long unsentBytes;
    private int silentTicks;
    private boolean stopping;

    GrpcClient(
            String id,
            MultiMap headers,
            GrpcConnection connection,
            SecurityContext security,
            Gateway gateway,
            Context context) {
        this.id = id;
        this.language = languageOf(headers.get("x-mq-language"));
        this.release = StringUtils.left(
                Objects.requireNonNullElse(headers.get("x-mq-client-version"), ""), MAX_RELEASE_LENGTH);
        this.connection = connection;
        this.security = security;
        this.context = context;
        this.links = gateway.connect(this, description(), this::ask);
    }

    /** Call it for each call. */
    GrpcClient authenticate(MultiMap headers) {
        if (security.isGuarded()) {
            GrpcSignatures.identify(headers, security);
            security.check(RequiredPermission.Rank.KNOWN);
        }
        silentTicks = 0;
        return this;
    }

    String id() {
        return id;
    }

    Language language() {
        return language;
    }

    boolean canReceive(Message response) {
        return !LIMITED.contains(language) || response.getSerializedSize() <= LIMITED_BYTES;
    }

    SendGate sends() {
        return sends;
    }

    ConsumerState subscriptions() {
        return subscriptions;
    }

    AckBatcher acks() {
        return acks;
    }

    LeaseRenewer renewer() {
        return renewer;
    }

    /** It may throw, and so may the link's methods. */
    BrokerLink link(String broker) {
        return links.to(broker);
    }

    /** It is asked about the transactions of these topics, since the protocol has no producer groups. */
    void produces(Collection<String> topics) {
        List<String> more = topics.stream()
                .filter(topic -> !producedTopics.contains(topic))
                .distinct()
                .limit(ConsumerState.MAX_TOPICS - producedTopics.size())
                .toList();
        if (!more.isEmpty()) {
            reserve((long) more.size() * ConsumerState.NAME_BYTES);
            producedTopics.addAll(more);
            describe();
        }
    }

    Set<String> producedTopics() {
        return producedTopics;
    }

    /** Call it when what it reads has changed. */
    void describe() {
        links.describe(description());
    }

    /** Commands go to this stream from now on. */
    void listenOn(GrpcCall stream) {
        GrpcCall former = telemetry;
        telemetry = stream;
        if (former != null && !former.equals(stream)) {
            former.end();
        }
    }

    /** Until it closes. A negative number gives bytes back. Throws {@code LIMIT_REACHED} unless there is room. */
    void reserve(long bytes) {
        if (isOpen()) {
            connection.reserve(bytes);
            heapBytes += bytes;
        }
    }

    boolean mayWaitLong() {
        return connection.hasSpareStreams();
    }

    void countUnsent(long bytes) {
        unsentBytes += bytes;
    }

    boolean isStopping() {
        return stopping;
    }

    void onTick() {
        links.dropStale();
        renewer.onTick();
        if (++silentTicks > MAX_SILENT_TICKS || !security.isStillAuthorized()) {
            onLost();
        }
    }

    /** The node is stopping. */
    void stop() {
        stopping = true;
        subscriptions.wake();
        if (telemetry != null) {
            telemetry.end();
        }
    }

    /** It has said that it is closing, so it has begun none of the messages that it still has. */
    void onTerminated() {
        renewer.giveBackAll();
        // It ends its stream itself. If the server does, Node.js opens another, and its process never exits.
        telemetry = null;
        onLost();
    }

    void onLost() {
        acks.flush();
        if (!stopping) {
            renewer.lapseSoon();
        }
        stop();
        reserve(-heapBytes);
        closed.tryComplete();
    }

    @Override
    public Context context() {
        return context;
    }

    @Override
    public InetSocketAddress address() {
        return connection.remoteAddress();
    }

    @Override
    public SecurityContext principal() {
        return security;
    }

    @Override
    public @Nullable String user() {
        return security.name();
    }

    @Override
    public void hold() {
        sends.hold();
    }

    @Override
    public void resume() {
        sends.resume();
    }

    @Override
    public boolean isWritable() {
        return unsentBytes < MAX_UNSENT_BYTES;
    }

    @Override
    public boolean isOpen() {
        return !closed().isComplete();
    }

    @Override
    public Future<Void> closed() {
        return closed.future();
    }

    private Gateway.Description description() {
        return new Gateway.Description(id, language, release, List.copyOf(producedTopics), subscriptions.readings());
    }

    private void ask(String broker, TransactionService.Check check) {
        context.executeBlocking(() -> GrpcTransactions.question(broker, check), false)
                .onSuccess(command -> {
                    if (telemetry != null && canReceive(command)) {
                        telemetry.push(command);
                    }
                });
    }

    private static Language languageOf(@Nullable String header) {
        return switch (Objects.requireNonNullElse(header, "").toUpperCase(Locale.ROOT)) {
            case "HTTP", "NODE_JS" -> Language.NODE_JS; // that SDK says the first
            case "GOLANG" -> Language.GO;
            case "DOT_NET" -> Language.DOTNET;
            default -> Language.named(header);
        };
    }
}
