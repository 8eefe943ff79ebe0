package io.sluice.protocol.remoting.codec;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.sluice.model.Attributes;
import io.sluice.wire.frame.Fields;
import java.util.Map;

/**
 * The properties that RocketMQ's broker stores with a message, and that applications read. They follow from the broker
 * and from how the message came, so they are added on delivery and take no room in the log.
 */
public final class DeliveryProperties {
    static final String TRANSACTION_ID = "__transactionId__";
    /** Clients report no trace of a message, or of a send, that lacks these two. */
    private static final Map<String, String> TRACING = Map.of("MSG_REGION", "DefaultRegion", "TRACE_ON", "true");

    private final byte[] common;

    public DeliveryProperties(String cluster) {
        ByteBuf out = Unpooled.buffer();
        TRACING.forEach((name, value) -> RemotingProperties.write(name, value, out));
        RemotingProperties.write("CLUSTER", cluster, out);
        RemotingProperties.write("WAIT", "true", out);
        common = ByteBufUtil.getBytes(out);
    }

    /** Adds what a send's receipt says of the message. */
    public static Fields inReceipt(Fields fields, String messageId) {
        TRACING.forEach(fields::put);
        return messageId.isEmpty() ? fields : fields.put("transactionId", messageId);
    }

    /** Write these first, so that a stored property of the same name wins. */
    void write(Attributes message, boolean isTransactional, String topic, int queue, long storeTimeMs, ByteBuf out) {
        out.writeBytes(common);
        Map<String, String> stored = message.properties();
        boolean hasTimer = Delay.hasTimer(stored);
        if (isTransactional) {
            RemotingProperties.write(TransactionTerms.MARK, "true", out);
            RemotingProperties.write(TRANSACTION_ID, message.id(), out);
        }
        if (hasTimer) {
            RemotingProperties.write(Delay.FIRED_AT, Long.toString(storeTimeMs), out);
        }
        if (isTransactional || hasTimer || Delay.hasLevel(stored)) {
            RemotingProperties.write("REAL_TOPIC", topic, out);
            RemotingProperties.write("REAL_QID", Integer.toString(queue), out);
        }
    }
}
