package io.sluice.protocol.remoting;

import io.netty.buffer.ByteBuf;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.SubscriptionSettings;
import io.sluice.model.Text;
import io.sluice.protocol.remoting.codec.Heartbeat;
import io.sluice.protocol.remoting.codec.JsonBodies;
import io.sluice.protocol.remoting.codec.RequestCode;
import io.sluice.wire.frame.Fields;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Asks the client on one connection about one of its consumers, for what its requests do not say. */
final class RunningInfos {
    private static final long ANSWER_WITHIN_MS = 1500;
    /** Its other requests are answered without waiting. */
    private static final int MAX_UNANSWERED = 1000;

    /** {@code retries} is the application's {@code maxReconsumeTimes}. */
    record RunningInfo(List<Heartbeat.Subscription> subscriptions, int retries) {}

    private record Properties(@Nullable Integer maxReconsumeTimes) {}

    private final RemotingClient client;
    private final Vertx vertx;
    private final Map<Integer, Promise<RunningInfo>> unanswered = new HashMap<>();
    private int lastOpaque;

    RunningInfos(RemotingClient client, Vertx vertx) {
        this.client = client;
        this.vertx = vertx;
    }

    /** It fails if the client has no such consumer or says nothing. */
    Future<RunningInfo> ask(String group) {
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
        client.send(Frame.Kind.REQUEST, RequestCode.RUNNING_INFO, opaque, fields);
        long timer = vertx.setTimer(ANSWER_WITHIN_MS, late -> answer.tryFail(notAnswered(group)));
        return answer.future().andThen(done -> {
            unanswered.remove(opaque);
            vertx.cancelTimer(timer);
        });
    }

    void onResponse(Frame response) {
        Promise<RunningInfo> answer = unanswered.get(response.opaque());
        if (answer != null) {
            try {
                answer.tryComplete(read(response.body()));
            } catch (SluiceException unreadable) {
                answer.tryFail(unreadable);
            }
        }
    }

    private static RunningInfo read(ByteBuf body) {
        Integer retries =
                JsonBodies.readMember(body, "properties", Properties.class).maxReconsumeTimes();
        return new RunningInfo(
                JsonBodies.items(
                        Arrays.asList(JsonBodies.readMember(body, "subscriptionSet", Heartbeat.Subscription[].class))),
                retries == null || retries < 0 ? SubscriptionSettings.DEFAULT_RETRIES : retries);
    }

    private static SluiceException notAnswered(String group) {
        return ErrorCode.TIMED_OUT.exception(
                "The client did not say what its consumer of " + Text.quote(group) + " reads.");
    }
}
