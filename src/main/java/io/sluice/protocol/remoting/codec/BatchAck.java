package io.sluice.protocol.remoting.codec;

import io.sluice.broker.api.MessageLeases;
import io.sluice.model.ErrorCode;
import io.sluice.wire.Consumption;
import java.util.Base64;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The body of a request that acknowledges many popped messages. */
public record BatchAck(@Nullable List<Run> acks) {
    /**
     * The messages whose handles agree in all but their offsets.
     *
     * @param c the group
     * @param t the topic
     * @param so the first word of their handles
     * @param q the queue
     * @param rq the serial
     * @param b a bit for each, by its offset above {@code so}, in Base64
     */
    public record Run(
            @Nullable String c,
            @Nullable String t,
            long so,
            int q,
            int rq,
            @Nullable String b) {
        public String group() {
            return JsonBodies.required(c, "c");
        }

        public String topic() {
            return JsonBodies.required(t, "t");
        }

        public List<Long> leaseIds() {
            BitSet offsets;
            try {
                offsets = BitSet.valueOf(Base64.getDecoder().decode(JsonBodies.required(b, "b")));
            } catch (IllegalArgumentException notBase64) {
                throw ErrorCode.INVALID_REQUEST.exception("The field 'b' of an acknowledgement is not Base64.");
            }
            if (offsets.length() > Consumption.MAX_RECEIVED) {
                throw ErrorCode.INVALID_REQUEST.exception(
                        "An acknowledgement spans more than " + Consumption.MAX_RECEIVED + " offsets.");
            }
            return offsets.stream()
                    .mapToObj(bit -> MessageLeases.idOf(q, so + bit, rq))
                    .toList();
        }
    }

    public List<Run> runs() {
        return JsonBodies.items(acks);
    }
}
