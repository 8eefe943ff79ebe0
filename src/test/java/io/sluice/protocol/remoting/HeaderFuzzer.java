package io.sluice.protocol.remoting;

import static io.sluice.testing.Fuzzer.unlessRefused;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.sluice.protocol.remoting.codec.Heartbeat;
import io.sluice.protocol.remoting.codec.JsonBodies;
import io.sluice.protocol.remoting.codec.PopHandle;
import io.sluice.protocol.remoting.codec.RecallHandle;
import io.sluice.protocol.remoting.codec.RequestCode;
import io.sluice.protocol.remoting.codec.SendRequest;
import io.sluice.testing.Batches;
import io.sluice.testing.Fuzzer;
import io.sluice.wire.OffsetId;
import io.sluice.wire.TraceEntry;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.frame.Fields;
import io.sluice.wire.frame.Frame;
import io.sluice.wire.frame.FrameCodec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.apache.rocketmq.common.message.Message;
import org.apache.rocketmq.common.message.MessageDecoder;

/**
 * A RocketMQ client's header, and all that is parsed out of one. The input is a byte for the encoding, one for the
 * body's length, the body and the header, so that Jazzer can change a header without mending the frame around it.
 */
public final class HeaderFuzzer implements Fuzzer {
    private static final int PREFIX_BYTES = 8;

    public static void fuzzerTestOneInput(byte[] input) {
        if (input.length < 2 || input.length - 2 < Byte.toUnsignedInt(input[1])) {
            return;
        }
        int bodyBytes = Byte.toUnsignedInt(input[1]);
        int headerBytes = input.length - 2 - bodyBytes;
        ByteBuf frame = Unpooled.buffer().writeInt(Integer.BYTES + headerBytes + bodyBytes);
        frame.writeByte(input[0] & 1).writeMedium(headerBytes);
        frame.writeBytes(input, 2 + bodyBytes, headerBytes).writeBytes(input, 2, bodyBytes);
        unlessRefused(() -> FrameCodec.read(frame)).ifPresent(HeaderFuzzer::parse);
    }

    private static void parse(Frame request) {
        if (request.code() == RequestCode.HEARTBEAT.number()) {
            unlessRefused(() -> JsonBodies.read(request.body(), Heartbeat.class))
                    .ifPresent(heartbeat -> {
                        heartbeat.producerGroups();
                        JsonBodies.items(heartbeat.consumerDataSet()).forEach(Heartbeat.Consumer::reading);
                    });
        } else if (request.remark() != null) {
            String handle = request.remark();
            unlessRefused(() -> PopHandle.parse(handle));
            unlessRefused(() -> RecallHandle.parse(handle));
            OffsetId.parse(handle);
            TraceEntry.parse(handle).forEach(entry -> entry.appendTo(new StringBuilder()));
        } else {
            unlessRefused(() -> batchIn(request)).ifPresent(Redelivery::check);
        }
    }

    private static Batch batchIn(Frame send) {
        Batch batch = SendRequest.read(send, 1000, Redelivery.LEVELS, 0, properties -> {})
                .messages()
                .build(Batches.HEAP);
        batch.validate(1000);
        return batch;
    }

    @Override
    public List<byte[]> seeds() {
        String heartbeat = """
                {"clientID":"c","producerDataSet":[{"groupName":"p"}],"consumerDataSet":[{"groupName":"g",\
                "subscriptionDataSet":[{"topic":"t","subString":"a","subVersion":1}]}]}""";
        byte[] batch = MessageDecoder.encodeMessages(List.of(new Message("orders", "paid", "k", new byte[3])));
        List<byte[]> seeds = new ArrayList<>();
        for (Frame.Encoding encoding : Frame.Encoding.values()) {
            for (String properties : List.of(
                    "UNIQ_KEY\u00010AFF\2TAGS\1paid\2KEYS\1k 订单\2a\u00012\2",
                    "DELAY\u00013\2TIMER_DELAY_SEC\u00011\2TIMER_DELIVER_MS\u00011\2",
                    "TRAN_MSG\1true\2PGROUP\1p\2UNIQ_KEY\1A\2CHECK_IMMUNITY_TIME_IN_SECONDS\u00015\2")) {
                seeds.add(seed(encoding, RequestCode.SEND.number(), null, send(properties), new byte[3]));
            }
            seeds.add(seed(encoding, RequestCode.SEND_BATCH.number(), null, send(""), batch));
            seeds.add(seed(encoding, RequestCode.HEARTBEAT.number(), null, new Fields(), heartbeat.getBytes(UTF_8)));
        }
        StringBuilder trace = new StringBuilder();
        TraceEntry.of(TraceEntry.Type.values()[0], 5).appendTo(trace);
        for (String handle : List.of(
                "5 1 30000 7 0 broker-a 1 5",
                Base64.getUrlEncoder().encodeToString("v1 orders broker-a 99 0AFF".getBytes(UTF_8)),
                "7F00000100002A9F0000000000001000",
                trace.toString())) {
            seeds.add(seed(Frame.Encoding.JSON, 0, handle, new Fields(), new byte[0]));
        }
        return seeds;
    }

    private static Fields send(String properties) {
        Fields fields = new Fields()
                .put("a", "p")
                .put("b", "orders")
                .put("d", 4)
                .put("e", 0)
                .put("f", 0);
        return fields.put("g", 5).put("h", 0).put("i", properties).put("j", 0).put("l", 16);
    }

    private static byte[] seed(Frame.Encoding encoding, int code, String remark, Fields fields, byte[] body) {
        ByteBuf head = Unpooled.buffer();
        FrameCodec.writeHead(
                new Frame(encoding, Frame.Kind.REQUEST, code, 401, 1, remark, fields, Unpooled.EMPTY_BUFFER), head);
        ByteBuf input = Unpooled.buffer().writeByte(head.getByte(Integer.BYTES)).writeByte(body.length);
        return ByteBufUtil.getBytes(input.writeBytes(body).writeBytes(head.skipBytes(PREFIX_BYTES)));
    }
}
