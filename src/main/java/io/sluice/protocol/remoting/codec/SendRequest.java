package io.sluice.protocol.remoting.codec;

import io.netty.buffer.ByteBuf;
import io.sluice.model.Attributes;
import io.sluice.model.Compression;
import io.sluice.model.SubscriptionSettings;
import io.sluice.wire.Bytes;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.BatchBuilder;
import io.sluice.wire.frame.Frame;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A send, decoded. The template that it names is ignored: there is only one.
 *
 * @param id of the message, or of the batch as a whole; empty if it has none
 * @param askedQueues for a topic that this send creates
 * @param maxAttempts for a send to a retry topic
 * @param dueMs 0 is at once
 * @param messages they point into the frame's body, so build the batch before the handler returns
 */
public record SendRequest(
        String producerGroup,
        String topic,
        String id,
        int askedQueues,
        int queue,
        int maxAttempts,
        long dueMs,
        @Nullable TransactionTerms transaction,
        BatchBuilder messages) {
    /** Code 10 spells the names of the fields out, and the others use a letter each. */
    private record Names(boolean areLong) {
        static Names in(Frame request) {
            int code = request.code();
            return new Names(code == RequestCode.SEND_WITH_LONG_NAMES.number()
                    || code == RequestCode.REPLY_WITH_LONG_NAMES.number());
        }

        String of(String letter, String word) {
            return areLong ? word : letter;
        }
    }

    /** In a batch's body, each message begins with its size, two unused numbers, its flag and its body's length. */
    private static final int UNUSED_BYTES = 3 * Integer.BYTES;

    public static String topicOf(Frame request) {
        return new Header(request.fields()).text(Names.in(request).of("b", "topic"));
    }

    /** {@code onProperties} may change those of a single message. */
    public static SendRequest read(
            Frame request,
            int maxBodyBytes,
            DelayLevels levels,
            long nowMs,
            Consumer<Map<String, String>> onProperties) {
        Names names = Names.in(request);
        Header header = new Header(request.fields());
        int sysFlag = header.integer(names.of("f", "sysFlag"), 0);

        Attributes attributes = RemotingProperties.parse(
                header.text(names.of("i", "properties"), ""),
                header.number(names.of("g", "bornTimestamp")),
                header.integer(names.of("h", "flag"), 0),
                Math.max(0, header.integer(names.of("j", "reconsumeTimes"), 0)));
        long dueMs = Delay.noteDueMs(attributes.properties(), levels, nowMs);
        onProperties.accept(attributes.properties());
        String group = header.text(names.of("a", "producerGroup"), "");
        TransactionTerms transaction = TransactionTerms.take(attributes.properties(), sysFlag, group);
        Compression compression = SysFlag.compression(sysFlag);
        BatchBuilder messages = new BatchBuilder();
        if (request.code() != RequestCode.SEND_BATCH.number() && !header.flag(names.of("m", "batch"))) {
            Batch.checkBodySize(request.body().readableBytes(), maxBodyBytes);
            messages.add(attributes, request.body(), compression);
        } else if (compression == Compression.NONE) {
            addAll(messages, request.body(), attributes, maxBodyBytes, levels);
        } else {
            throw RemotingProperties.unsupported("a compressed batch of");
        }
        return new SendRequest(
                group,
                topicOf(request),
                attributes.id(),
                header.integer(names.of("d", "defaultTopicQueueNums"), 0),
                header.integer(names.of("e", "queueId")),
                header.integer(names.of("l", "maxReconsumeTimes"), SubscriptionSettings.DEFAULT_RETRIES),
                dueMs,
                transaction,
                messages);
    }

    /** Each message keeps its own id, although a 5.x client also puts one in the header. */
    private static void addAll(
            BatchBuilder messages, ByteBuf body, Attributes shared, int maxBodyBytes, DelayLevels levels) {
        while (body.isReadable()) {
            Bytes.checkLength(body, UNUSED_BYTES + 2 * Integer.BYTES);
            int flag = body.skipBytes(UNUSED_BYTES).readInt();
            ByteBuf content =
                    body.readSlice(Batch.checkBodySize(Bytes.checkLength(body, body.readInt()), maxBodyBytes));
            Bytes.checkLength(body, Short.BYTES);
            String properties = Bytes.readText(body, body.readUnsignedShort());
            Attributes attributes = RemotingProperties.parse(properties, shared.bornTimeMs(), flag, shared.attempts());
            if (Delay.noteDueMs(attributes.properties(), levels, 0) != 0) {
                throw RemotingProperties.unsupported("a batch of delayed");
            }
            if (TransactionTerms.take(attributes.properties(), 0, "") != null) {
                throw RemotingProperties.unsupported("a batch of transactional");
            }
            messages.add(attributes, content, Compression.NONE);
        }
    }
}
