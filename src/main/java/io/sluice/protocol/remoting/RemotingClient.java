package io.sluice.protocol.remoting;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.sluice.broker.api.Client;
import io.sluice.broker.api.PullClient;
import io.sluice.model.ErrorCode;
import io.sluice.model.Filter;
import io.sluice.model.SluiceException;
import io.sluice.model.SubscriptionSettings;
import io.sluice.model.Text;
import io.sluice.protocol.remoting.codec.Heartbeat;
import io.sluice.protocol.remoting.codec.JsonBodies;
import io.sluice.protocol.remoting.codec.RequestCode;
import io.sluice.wire.frame.Connection;
import io.sluice.wire.frame.Fields;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The requests that the broker sends to the client on one connection, in the encoding that the client last used. */
final class RemotingClient implements PullClient {
    private static final long ANSWER_WITHIN_MS = 1500;

    /** Beyond this many, a question fails at once. */
    private static final int MAX_UNANSWERED = 1000;

    /** {@code retries} is the application's {@code maxReconsumeTimes}. */
    private record RunningInfo(List<Heartbeat.Subscription> subscriptions, int retries) {}

    private record Properties(@Nullable Integer maxReconsumeTimes) {}

    private final Connection connection;
    private final Client described;
    private final Vertx vertx;
    private final boolean isVipChannel;
    private final Map<Integer, Promise<RunningInfo>> unanswered = new HashMap<>();
    private final Map<String, Future<Integer>> retriesByGroup = new HashMap<>();
    private Frame.Encoding encoding = Frame.Encoding.JSON;
    private int version;
    private int lastOpaque;

    RemotingClient(Connection connection, Client described, Vertx vertx, boolean isVipChannel) {
        this.connection = connection;
        this.described = described;
        this.vertx = vertx;
        this.isVipChannel = isVipChannel;
    }

    @Override
    public boolean isSideChannel() {
        return isVipChannel;
    }

    @Override
    public void onMembersChanged(String group) {
        send(Frame.Kind.ONE_WAY, RequestCode.MEMBERS_CHANGED, 0, new Fields().put("consumerGroup", group));
    }

    @Override
    public Future<Map<String, Filter>> askFilters(String group) {
        return ask(group).map(info -> HeartbeatSubscriptions.filters(info.subscriptions()));
    }

    /** A pop does not say how many retries its application allows, so the client is asked, until it has answered. */
    Future<@Nullable Integer> retriesOf(String group) {
        return retriesByGroup
                .compute(
                        group,
                        (same, known) ->
                                known == null || known.failed() ? ask(group).map(RunningInfo::retries) : known)
                .<@Nullable Integer>map(count -> count);
    }

    /** Its next consumer of a group may allow another number of retries. */
    void forgetAllBut(Predicate<String> isMember) {
        retriesByGroup.keySet().removeIf(isMember.negate());
    }

    /** Asks about one of its consumers, for what its requests do not say. It fails if there is none, or no answer. */
    private Future<RunningInfo> ask(String group) {
        if (unanswered.size() >= MAX_UNANSWERED) {
            return Future.failedFuture(notAnswered(group));
        }
        int opaque = ++lastOpaque;
        Promise<RunningInfo> answer = Promise.promise();
        unanswered.put(opaque, answer);
        Fields fields = new Fields()
                .put("consumerGroup", group)
                .put("clientId", "unknown")
                .put("jstackEnable", "false");
        send(Frame.Kind.REQUEST, RequestCode.RUNNING_INFO, opaque, fields);
        long timer = vertx.setTimer(ANSWER_WITHIN_MS, late -> answer.tryFail(notAnswered(group)));
        return answer.future().andThen(done -> {
            unanswered.remove(opaque);
            vertx.cancelTimer(timer);
        });
    }

    void onResponse(Frame response) {
        Promise<RunningInfo> answer = unanswered.get(response.opaque());
        if (answer != null) {
            Future.succeededFuture(response.body())
                    .map(RemotingClient::read)
                    .onComplete(answer::tryComplete, answer::tryFail);
        }
    }

    void noteRequest(Frame request) {
        described.noteRequest(Client.Kind.ROCKETMQ, request.version(), request.language());
        encoding = request.encoding();
        version = request.version();
    }

    private void send(Frame.Kind kind, RequestCode code, int opaque, Fields fields) {
        connection.send(new Frame(encoding, kind, code.number(), version, opaque, null, fields, Unpooled.EMPTY_BUFFER));
    }

    private static RunningInfo read(ByteBuf body) {
        Integer retries =
                JsonBodies.readMember(body, "properties", Properties.class).maxReconsumeTimes();
        Heartbeat.Subscription[] read = JsonBodies.readMember(body, "subscriptionSet", Heartbeat.Subscription[].class);
        return new RunningInfo(
                JsonBodies.items(Arrays.asList(read)),
                retries == null || retries < 0 ? SubscriptionSettings.DEFAULT_RETRIES : retries);
    }

    private static SluiceException notAnswered(String group) {
        return ErrorCode.TIMED_OUT.exception(
                "The client did not say what its consumer of " + Text.quote(group) + " reads.");
    }
}
