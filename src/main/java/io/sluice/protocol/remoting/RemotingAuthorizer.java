package io.sluice.protocol.remoting;

import io.sluice.catalog.access.Right;
import io.sluice.protocol.remoting.admin.AdminPermissions;
import io.sluice.protocol.remoting.codec.Header;
import io.sluice.protocol.remoting.codec.JsonBodies;
import io.sluice.protocol.remoting.codec.RequestCode;
import io.sluice.protocol.remoting.codec.SendRequest;
import io.sluice.protocol.remoting.codec.Signatures;
import io.sluice.security.Authorizer;
import io.sluice.security.RequiredPermission;
import io.sluice.security.SecurityContext;
import io.sluice.wire.frame.Frame;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What each of RocketMQ's requests needs. One that is not here is refused to everyone. */
public final class RemotingAuthorizer implements Authorizer {
    @Override
    public @Nullable Frame inspect(Frame request, SecurityContext visitor) {
        if (visitor.isGuarded()) {
            Signatures.identify(request, visitor);
            visitor.check(RequiredPermission.Rank.KNOWN);
            visitor.check(needsOf(request, visitor));
        }
        return null;
    }

    private static List<RequiredPermission> needsOf(Frame request, SecurityContext visitor) {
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
                    RequestCode.EARLIEST_STORE_TIME -> List.of(RequiredPermission.Rank.USER);
            case RequestCode.SEND, RequestCode.SEND_BATCH, RequestCode.SEND_WITH_LONG_NAMES ->
                RequiredPermission.toSend(visitor.catalog(), SendRequest.topicOf(request));
            case RequestCode.PULL, RequestCode.LITE_PULL, RequestCode.POP ->
                RequiredPermission.toConsume(header.text("consumerGroup"), header.text("topic"));
            case RequestCode.QUERY_OFFSET, RequestCode.COMMIT_OFFSET ->
                List.of(
                        RequiredPermission.group(Right.CONSUME, header.text("consumerGroup")),
                        RequiredPermission.toFollow(header.text("topic")));
            case RequestCode.ACK, RequestCode.CHANGE_INVISIBLE_TIME ->
                List.of(RequiredPermission.group(Right.CONSUME, header.text("consumerGroup")));
            case RequestCode.RECALL -> List.of(RequiredPermission.topic(Right.PUBLISH, header.text("topic")));
            case RequestCode.REPLY, RequestCode.REPLY_WITH_LONG_NAMES -> List.of(RequiredPermission.Rank.MEMBER);
            // It is checked for the topic of the transaction that it names.
            case RequestCode.END_TRANSACTION -> List.of();
            case RequestCode.HEARTBEAT -> toJoin(JsonBodies.read(request.body(), Heartbeat.class));
            case RequestCode.LOCK, RequestCode.UNLOCK -> LockHandler.needsOf(request);
            case RequestCode.FIND_BY_KEY -> List.of(RequiredPermission.topic(Right.CONSUME, header.text("topic")));
            // These two name a place in the log, and are checked again for what is found there.
            case RequestCode.FIND_BY_POSITION -> List.of(RequiredPermission.Rank.USER);
            case RequestCode.SEND_BACK -> List.of(RequiredPermission.group(Right.CONSUME, header.text("group")));
            default -> AdminPermissions.of(request, visitor);
        };
    }

    private static List<RequiredPermission> toJoin(Heartbeat heartbeat) {
        List<RequiredPermission> needs = new ArrayList<>();
        for (Heartbeat.Consumer consumer : JsonBodies.items(heartbeat.consumerDataSet())) {
            needs.add(RequiredPermission.group(Right.CONSUME, JsonBodies.required(consumer.groupName(), "groupName")));
            JsonBodies.items(consumer.subscriptionDataSet()).stream()
                    .flatMap(subscription -> Stream.ofNullable(subscription.topic()))
                    .forEach(topic -> needs.add(RequiredPermission.toFollow(topic)));
        }
        return needs;
    }
}
