package io.sluice.rocketmq;

import io.sluice.catalog.access.Right;
import io.sluice.rocketmq.admin.AdminNeeds;
import io.sluice.rocketmq.codec.Header;
import io.sluice.rocketmq.codec.JsonBodies;
import io.sluice.rocketmq.codec.RequestCode;
import io.sluice.rocketmq.codec.SendRequest;
import io.sluice.rocketmq.codec.Signatures;
import io.sluice.security.Checkpoint;
import io.sluice.security.Need;
import io.sluice.security.Visitor;
import io.sluice.wire.frame.Frame;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What each of RocketMQ's requests needs. One that is not here is refused to everyone. */
public final class StockCheckpoint implements Checkpoint {
    @Override
    public @Nullable Frame inspect(Frame request, Visitor visitor) {
        if (visitor.isGuarded()) {
            Signatures.identify(request, visitor);
            visitor.check(Need.Rank.KNOWN);
            visitor.check(needsOf(request, visitor));
        }
        return null;
    }

    private static List<Need> needsOf(Frame request, Visitor visitor) {
        Header header = new Header(request.fields());
        return switch (request.code()) {
            case RequestCode.ROUTE, RequestCode.LEAVE -> List.of();
            case RequestCode.CLUSTER_INFO,
                    RequestCode.CHECK_FILTER,
                    RequestCode.QUERY_ASSIGNMENT,
                    RequestCode.LIST_TOPICS,
                    RequestCode.LIST_MEMBERS,
                    RequestCode.MIN_OFFSET,
                    RequestCode.MAX_OFFSET,
                    RequestCode.OFFSET_BY_TIME,
                    RequestCode.EARLIEST_STORE_TIME -> List.of(Need.Rank.USER);
            case RequestCode.SEND, RequestCode.SEND_BATCH, RequestCode.SEND_WITH_LONG_NAMES ->
                Need.toSend(visitor.catalog(), SendRequest.topicOf(request));
            case RequestCode.PULL, RequestCode.LITE_PULL, RequestCode.POP ->
                Need.toConsume(header.text("consumerGroup"), header.text("topic"));
            case RequestCode.QUERY_OFFSET, RequestCode.COMMIT_OFFSET ->
                List.of(Need.group(Right.CONSUME, header.text("consumerGroup")), Need.toFollow(header.text("topic")));
            case RequestCode.ACK, RequestCode.CHANGE_INVISIBLE_TIME ->
                List.of(Need.group(Right.CONSUME, header.text("consumerGroup")));
            case RequestCode.RECALL -> List.of(Need.topic(Right.PUBLISH, header.text("topic")));
            case RequestCode.REPLY, RequestCode.REPLY_WITH_LONG_NAMES -> List.of(Need.Rank.MEMBER);
            // It is checked for the topic of the transaction that it names.
            case RequestCode.END_TRANSACTION -> List.of();
            case RequestCode.HEARTBEAT -> toJoin(JsonBodies.read(request.body(), Heartbeat.class));
            case RequestCode.LOCK, RequestCode.UNLOCK -> LockHandler.needsOf(request);
            case RequestCode.FIND_BY_KEY -> List.of(Need.topic(Right.CONSUME, header.text("topic")));
            // These two name a place in the log, and are checked again for what is found there.
            case RequestCode.FIND_BY_POSITION -> List.of(Need.Rank.USER);
            case RequestCode.SEND_BACK -> List.of(Need.group(Right.CONSUME, header.text("group")));
            default -> AdminNeeds.of(request, visitor);
        };
    }

    private static List<Need> toJoin(Heartbeat heartbeat) {
        List<Need> needs = new ArrayList<>();
        for (Heartbeat.Consumer consumer : JsonBodies.items(heartbeat.consumerDataSet())) {
            needs.add(Need.group(Right.CONSUME, JsonBodies.required(consumer.groupName(), "groupName")));
            JsonBodies.items(consumer.subscriptionDataSet()).stream()
                    .flatMap(subscription -> Stream.ofNullable(subscription.topic()))
                    .forEach(topic -> needs.add(Need.toFollow(topic)));
        }
        return needs;
    }
}
