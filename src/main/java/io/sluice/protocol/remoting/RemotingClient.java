package io.sluice.protocol.remoting;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.sluice.broker.api.BrokerSession;
import io.sluice.broker.api.CallerContext;
import io.sluice.broker.api.Client;
import io.sluice.broker.api.ConsumerInspector;
import io.sluice.broker.api.ConsumerReport;
import io.sluice.broker.api.DirectDelivery;
import io.sluice.broker.api.PullClient;
import io.sluice.broker.api.QueuedMessage;
import io.sluice.catalog.access.Right;
import io.sluice.model.ErrorCode;
import io.sluice.model.Filter;
import io.sluice.model.Text;
import io.sluice.protocol.remoting.codec.Dialect;
import io.sluice.protocol.remoting.codec.DirectResult;
import io.sluice.protocol.remoting.codec.JsonBodies;
import io.sluice.protocol.remoting.codec.MessageWriter;
import io.sluice.protocol.remoting.codec.RequestCode;
import io.sluice.protocol.remoting.codec.Responses;
import io.sluice.protocol.remoting.codec.RunningInfo;
import io.sluice.security.RequiredPermission;
import io.sluice.wire.Language;
import io.sluice.wire.OffsetId;
import io.sluice.wire.frame.Connection;
import io.sluice.wire.frame.Fields;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The requests that the broker sends to the client on one connection, in the encoding that the client last used. */
final class RemotingClient implements PullClient, ConsumerInspector {
    /** For what the client's own request is waiting on. */
    private static final long ANSWER_WITHIN_MS = 1500;

    private static final long HANDLE_WITHIN_MS = 10_000;

    /** Beyond this many, a question fails at once. */
    private static final int MAX_UNANSWERED = 1000;

    private final Connection connection;
    private final CallerContext caller;
    private final Client described;
    private final MessageWriter.Host host;
    private final String broker;
    private final boolean isVipChannel;
    private final Map<Integer, Promise<byte[]>> unanswered = new HashMap<>();
    private final Map<String, Future<Integer>> retriesByGroup = new HashMap<>();
    private Frame.Encoding encoding = Frame.Encoding.JSON;
    private Dialect dialect = new Dialect(Language.OTHER, 0);
    private int lastOpaque;

    RemotingClient(
            Connection connection,
            CallerContext caller,
            BrokerSession session,
            MessageWriter.Host host,
            boolean isVipChannel) {
        this.connection = connection;
        this.caller = caller;
        this.described = session.client();
        this.broker = session.info().name();
        this.host = host;
        this.isVipChannel = isVipChannel;
    }

    @Override
    public boolean isSideChannel() {
        return isVipChannel;
    }

    @Override
    public void onMembersChanged(String group) {
        send(
                Frame.Kind.ONE_WAY,
                RequestCode.MEMBERS_CHANGED,
                0,
                new Fields().put("consumerGroup", group),
                Unpooled.EMPTY_BUFFER);
    }

    @Override
    public Future<Map<String, Filter>> askFilters(String group) {
        return ask(group, false, ANSWER_WITHIN_MS).map(info -> HeartbeatSubscriptions.filters(info.subscriptions()));
    }

    @Override
    public Context context() {
        return caller.context();
    }

    @Override
    public Future<ConsumerReport> report(String group, boolean withThreads) {
        return ask(group, withThreads, REPORT_WITHIN_MS)
                .compose(info -> context().executeBlocking(info::toReport, false));
    }

    @Override
    public Future<DirectDelivery> deliver(String group, String topic, QueuedMessage message) {
        if (!caller.principal().meets(RequiredPermission.topic(Right.CONSUME, topic))) {
            throw ErrorCode.DENIED.exception("The consumer's user may not read the topic '" + topic + "'.");
        }
        MessageWriter writer = new MessageWriter(topic, host, dialect);
        Fields fields = new Fields()
                .put("consumerGroup", group)
                .put("brokerName", broker)
                .put("topic", topic)
                .put("clientId", String.valueOf(described.seen().id()))
                .put("msgId", OffsetId.format(host.address(), message.position(), 1));
        // The body may have to be compressed again.
        return context()
                .executeBlocking(
                        () -> {
                            ByteBuf body = Unpooled.buffer();
                            writer.write(message, Map.of(), body);
                            return body;
                        },
                        false)
                .compose(body -> call(RequestCode.CONSUME_DIRECTLY, fields, body, HANDLE_WITHIN_MS))
                .map(answer -> JsonBodies.read(answer, DirectResult.class).toDelivery());
    }

    /** A pop does not say how many retries its application allows, so the client is asked, until it has answered. */
    Future<@Nullable Integer> retriesOf(String group) {
        return retriesByGroup
                .compute(
                        group,
                        (same, known) -> known == null || known.failed()
                                ? ask(group, false, ANSWER_WITHIN_MS).map(RunningInfo::retries)
                                : known)
                .<@Nullable Integer>map(count -> count);
    }

    /** Its next consumer of a group may allow another number of retries. */
    void forgetAllBut(Predicate<String> isMember) {
        retriesByGroup.keySet().removeIf(isMember.negate());
    }

    /** Asks about one of its consumers, for what its requests do not say. It fails if there is none, or no answer. */
    private Future<RunningInfo> ask(String group, boolean withThreads, long withinMs) {
        Fields fields = new Fields()
                .put("consumerGroup", group)
                .put("clientId", "unknown")
                .put("jstackEnable", Boolean.toString(withThreads));
        return call(RequestCode.RUNNING_INFO, fields, Unpooled.EMPTY_BUFFER, withinMs)
                .compose(body -> context().executeBlocking(() -> RunningInfo.read(body), false));
    }

    private Future<byte[]> call(RequestCode code, Fields fields, ByteBuf body, long withinMs) {
        if (unanswered.size() >= MAX_UNANSWERED || (body.isReadable() && !connection.isWritable())) {
            return Future.failedFuture(ErrorCode.UNAVAILABLE.exception("The client is not taking what it is sent."));
        }
        int opaque = ++lastOpaque;
        Promise<byte[]> answer = Promise.promise();
        unanswered.put(opaque, answer);
        send(Frame.Kind.REQUEST, code, opaque, fields, body);
        return awaitAnswer(answer, withinMs).andThen(done -> unanswered.remove(opaque));
    }

    void onResponse(Frame response) {
        Promise<byte[]> answer = unanswered.get(response.opaque());
        if (answer != null) {
            Future.succeededFuture(response)
                    .map(RemotingClient::bodyOf)
                    .onComplete(answer::tryComplete, answer::tryFail);
        }
    }

    void noteRequest(Frame request) {
        described.noteRequest(Client.Kind.ROCKETMQ, request.version(), request.language());
        encoding = request.encoding();
        if (request.version() != dialect.version() || request.language() != dialect.language()) {
            dialect = Dialect.of(request);
        }
    }

    private void send(Frame.Kind kind, RequestCode code, int opaque, Fields fields, ByteBuf body) {
        connection.send(new Frame(encoding, kind, code.number(), dialect.version(), opaque, null, fields, body));
    }

    private static byte[] bodyOf(Frame response) {
        if (response.code() != Responses.SUCCESS) {
            throw ErrorCode.UNAVAILABLE.exception("The client refused with code %s: %s"
                    .formatted(response.code(), Text.quote(String.valueOf(response.remark()))));
        }
        return JsonBodies.bytesOf(response.body());
    }
}
