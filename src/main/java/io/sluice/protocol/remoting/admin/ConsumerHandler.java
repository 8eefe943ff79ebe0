package io.sluice.protocol.remoting.admin;

import io.sluice.broker.api.CallerContext;
import io.sluice.broker.api.Client;
import io.sluice.broker.api.TopicDirectory;
import io.sluice.model.ErrorCode;
import io.sluice.ops.cluster.ClientOps;
import io.sluice.ops.group.MemberOps;
import io.sluice.protocol.remoting.codec.DirectResult;
import io.sluice.protocol.remoting.codec.Header;
import io.sluice.protocol.remoting.codec.Responses;
import io.sluice.protocol.remoting.codec.RunningInfo;
import io.sluice.wire.OffsetId;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;
import java.util.Map;

/** The requests about one running consumer. */
record ConsumerHandler(
        String broker, CallerContext caller, TopicDirectory topics, MemberOps members, ClientOps clients) {
    Future<Frame> runningInfo(Header header, Frame head) {
        String group = header.text("consumerGroup");
        String id = header.text("clientId");
        return members.state(group, id, header.flag("jstackEnable")).compose(view -> {
            if (view.error() != null) {
                throw ErrorCode.UNAVAILABLE.exception(view.error());
            }
            Future<Map<String, String>> settings =
                    view.selfReported() ? Future.succeededFuture(Map.of()) : settingsOf(group, id);
            return settings.compose(defaults ->
                    Bodies.answer(head, caller.context(), () -> RunningInfo.bodyOf(view.state(), defaults)));
        });
    }

    Future<Frame> consumeDirectly(Header header, Frame head) {
        OffsetId message = OffsetId.parse(header.text("msgId"));
        if (message == null) {
            throw ErrorCode.INVALID_REQUEST.exception("The field 'msgId' is not an offset id.");
        }
        return members.deliver(
                        header.text("consumerGroup"),
                        header.text("clientId"),
                        broker,
                        topics.get(header.text("topic")),
                        message.position(),
                        caller.causedBy(Tool.ACTOR))
                .map(done -> Responses.json(head, DirectResult.of(done)));
    }

    /**
     * What tools must find in any consumer's settings. One that cannot be asked is shown as pulling, so they neither
     * give it messages directly nor look for when its handler last ran.
     */
    private Future<Map<String, String>> settingsOf(String group, String id) {
        return clients.inGroup(group, broker)
                .map(found -> Map.of(
                        "PROP_CONSUME_TYPE",
                        "CONSUME_ACTIVELY",
                        "PROP_CONSUMER_START_TIMESTAMP",
                        Long.toString(found.stream()
                                .filter(client -> id.equals(client.id()))
                                .mapToLong(Client.Seen::sinceMs)
                                .min()
                                .orElse(0))));
    }
}
