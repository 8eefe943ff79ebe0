package io.sluice.protocol.remoting;

import io.netty.buffer.Unpooled;
import io.sluice.broker.api.LeaseService;
import io.sluice.broker.api.TopicDirectory;
import io.sluice.model.ErrorCode;
import io.sluice.protocol.remoting.codec.BatchAck;
import io.sluice.protocol.remoting.codec.Header;
import io.sluice.protocol.remoting.codec.JsonBodies;
import io.sluice.protocol.remoting.codec.PopHandle;
import io.sluice.protocol.remoting.codec.Responses;
import io.sluice.wire.Settlement;
import io.sluice.wire.frame.Fields;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Settles popped messages by their handles. */
record AckHandler(TopicDirectory topics, LeaseService leases) {
    private static final int NO_MESSAGE = 208;
    private static final String LAPSED = "The lease has lapsed, or was settled before.";

    private record Subscription(String group, long topicId) {}

    static Fields fields(long leaseMs, int serial) {
        return new Fields()
                .put("popTime", System.currentTimeMillis())
                .put("invisibleTime", leaseMs)
                .put("reviveQid", serial);
    }

    /** A client also reports a failure so: it sets the time to its back-off, and lets the lease lapse. */
    Future<Frame> extend(Header header, Frame head) {
        long leaseMs = header.number("invisibleTime");
        return settle(header, head, Settlement.Answer.extend(leaseMs == 0 ? 1 : leaseMs));
    }

    /** The response has no way to name the leases that had lapsed. Their messages come again. */
    Future<Frame> acknowledgeBatch(Frame request) {
        Map<Subscription, List<Long>> ids = new HashMap<>();
        int count = 0;
        for (BatchAck.Run run : JsonBodies.read(request.body(), BatchAck.class).runs()) {
            List<Long> more = run.leaseIds();
            count += more.size();
            if (count > Settlement.MAX_LEASES) {
                break;
            }
            Subscription subscription = new Subscription(run.group(), topicId(run.group(), run.topic()));
            ids.computeIfAbsent(subscription, first -> new ArrayList<>()).addAll(more);
        }
        if (ids.isEmpty() || count > Settlement.MAX_LEASES) {
            throw ErrorCode.INVALID_REQUEST.exception(
                    "A batch acknowledges from 1 to " + Settlement.MAX_LEASES + " messages.");
        }
        List<Future<?>> settled = new ArrayList<>();
        ids.forEach((of, own) ->
                settled.add(leases.settle(new Settlement(of.group, of.topicId, own, Settlement.Answer.ACK))));
        return Future.all(settled).map(Responses.success(request));
    }

    Future<Frame> settle(Header header, Frame head, Settlement.Answer answer) {
        PopHandle handle = PopHandle.parse(header.text("extraInfo"));
        String group = header.text("consumerGroup");
        Fields fields = fields(answer.ms(), handle.serial());
        long topicId = topicId(group, header.text("topic"));
        return leases.settle(new Settlement(group, topicId, List.of(handle.leaseId()), answer))
                .map(result -> result.lapsed().isEmpty()
                        ? Responses.success(head, fields)
                        : head.response(NO_MESSAGE, LAPSED, fields, Unpooled.EMPTY_BUFFER));
    }

    private long topicId(String group, String topic) {
        return topics.get(topics.inNamespaceOf(group, topic)).id();
    }
}
