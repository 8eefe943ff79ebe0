package io.sluice.protocol.remoting;

import io.sluice.broker.api.OffsetService;
import io.sluice.broker.api.QueueBrowser;
import io.sluice.protocol.remoting.codec.Header;
import io.sluice.protocol.remoting.codec.Responses;
import io.sluice.wire.frame.Fields;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;

/** A group's offsets, and a queue's own. */
record OffsetHandler(OffsetService offsets, QueueBrowser browser) {
    /** Whatever fails is answered with {@link OffsetService#UNKNOWN_OFFSET}. */
    Future<Frame> query(Header header, Frame head) {
        return offsets.position(header.text("consumerGroup"), header.text("topic"), header.integer("queueId"))
                .map(found -> found == null
                        ? head.response(Responses.NOT_FOUND, "The group has committed no offset in this queue.")
                        : offset(head, found));
    }

    Future<Frame> commit(Header header, Frame head) {
        return offsets.commit(
                        header.text("consumerGroup"),
                        header.text("topic"),
                        header.integer("queueId"),
                        header.number("commitOffset"),
                        head.kind() == Frame.Kind.REQUEST)
                .map(Responses.success(head));
    }

    Frame min(Header header, Frame head) {
        return offset(
                head,
                browser.range(header.text("topic"), header.integer("queueId")).min());
    }

    Frame max(Header header, Frame head) {
        return offset(head, offsets.end(header.text("topic"), header.integer("queueId")));
    }

    /** The first message at or after the time; with a 5.x client's upper boundary, the last at or before it. */
    Future<Frame> byTime(Header header, Frame head) {
        String topic = header.text("topic");
        int queue = header.integer("queueId");
        boolean upper = header.text("boundaryType", "").equalsIgnoreCase("upper");
        long timeMs = Math.min(header.number("timestamp"), Long.MAX_VALUE - 1);
        return offsets.offsetAt(topic, queue, upper ? timeMs + 1 : timeMs)
                .map(found -> offset(
                        head,
                        upper ? Math.max(found - 1, browser.range(topic, queue).min()) : found));
    }

    Future<Frame> earliestStoreTime(Header header, Frame head) {
        return browser.earliestStoreTimeMs(header.text("topic"), header.integer("queueId"))
                .map(timeMs -> Responses.success(head, new Fields().put("timestamp", timeMs)));
    }

    private static Frame offset(Frame request, long offset) {
        return Responses.success(request, new Fields().put("offset", offset));
    }
}
