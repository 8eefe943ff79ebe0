package io.sluice.protocol.remoting.remote;

import io.sluice.protocol.remoting.codec.Header;
import io.sluice.protocol.remoting.codec.MessageReader;
import io.sluice.protocol.remoting.codec.RequestCode;
import io.sluice.protocol.remoting.codec.Responses;
import io.sluice.wire.OffsetRange;
import io.sluice.wire.frame.Fields;
import io.sluice.wire.frame.Frame;
import java.util.List;

/** One queue of a broker that speaks RocketMQ's protocol. */
public record RemoteQueue(Remote broker, String topic, int queue) {
    /** Every RocketMQ broker has this group, for its tools. */
    private static final String READER = "TOOLS_CONSUMER";

    /** Gives the subscription, and neither waits nor commits. */
    private static final int PULL_FLAGS = 4;

    private static final int PULL_MESSAGES = 256;

    /** {@code nextOffset} is past any that have expired, too. */
    public record Pulled(List<MessageReader.Read> messages, long nextOffset) {}

    public OffsetRange range() {
        return new OffsetRange(
                offset(broker.ask(RequestCode.MIN_OFFSET.number(), fields())),
                offset(broker.ask(RequestCode.MAX_OFFSET.number(), fields())));
    }

    public Pulled pull(long offset) {
        Fields fields = fields().put("consumerGroup", READER)
                .put("queueOffset", offset)
                .put("maxMsgNums", PULL_MESSAGES)
                .put("sysFlag", PULL_FLAGS)
                .put("commitOffset", 0)
                .put("suspendTimeoutMillis", 0)
                .put("subscription", "*")
                .put("expressionType", "TAG")
                .put("subVersion", 0);
        Frame answer = broker.ask(
                RequestCode.PULL.number(),
                fields,
                Responses.NOTHING_NEW,
                Responses.NOTHING_MATCHED,
                Responses.OFFSET_MOVED);
        return new Pulled(MessageReader.readAll(answer.body()), new Header(answer.fields()).number("nextBeginOffset"));
    }

    /** Moves the group to the offset, unless it is there or further already. Returns whether it moved. */
    public boolean advance(String group, long offset) {
        Frame now = broker.ask(
                RequestCode.QUERY_OFFSET.number(), fields().put("consumerGroup", group), Responses.NOT_FOUND);
        boolean isBehind = now.code() == Responses.NOT_FOUND || offset(now) < offset;
        if (isBehind) {
            broker.ask(
                    RequestCode.COMMIT_OFFSET.number(),
                    fields().put("consumerGroup", group).put("commitOffset", offset));
        }
        return isBehind;
    }

    private Fields fields() {
        return new Fields().put("topic", topic).put("queueId", queue);
    }

    private static long offset(Frame answer) {
        return new Header(answer.fields()).number("offset");
    }
}
