package io.sluice.protocol.remoting.admin;

import io.sluice.broker.api.CallerContext;
import io.sluice.broker.api.Client;
import io.sluice.broker.api.MessageSink;
import io.sluice.broker.api.QueueBrowser;
import io.sluice.broker.api.QueuedMessage;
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
        String broker, CallerContext caller, QueueBrowser browser, MemberOps members, ClientOps clients) {
    /** Takes no more of a message than its topic. */
    private record TopicOf(String topic) implements MessageSink {
        @Override
        public int add(QueuedMessage message) {
            return 0;
        }
    }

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

    /**
     * The request need not name the message's topic. Reading the message finds it, and checks the caller's right to it.
     */
    Future<Frame> consumeDirectly(Header header, Frame head) {
        OffsetId message = OffsetId.parse(header.text("msgId"));
        if (message == null) {
            throw ErrorCode.INVALID_REQUEST.exception("The field 'msgId' is not an offset id.");
        }
        String group = header.text("consumerGroup");
        String id = header.text("clientId");
        return browser.readAt(message.position(), TopicOf::new)
                .compose(found -> members.deliver(
                        group, id, broker, found.topic(), message.position(), caller.causedBy(Tool.ACTOR)))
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
