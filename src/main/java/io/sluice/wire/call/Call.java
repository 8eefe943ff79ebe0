package io.sluice.wire.call;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.Text;
import io.sluice.wire.Body;
import io.sluice.wire.Bytes;
import io.sluice.wire.Settlement;
import io.sluice.wire.frame.Fields;
import io.sluice.wire.frame.Frame;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The request codes, far above RocketMQ's. A response has the code 0, or an {@link ErrorCode} and a remark. */
public enum Call {
    /** To a name server: {@link FindRoute}, answered by {@link RouteAnswer}. */
    FIND_ROUTE(31_001),
    /** To a broker: {@link CreateTopicRequest}, answered by {@link RouteAnswer}. */
    CREATE_TOPIC(31_002),
    /** To a broker: {@link Produce}, answered by {@link Produced}. */
    PRODUCE(31_003, 2),
    /** To a broker: {@link Subscribe}, answered with no body before any push for that subscription. */
    SUBSCRIBE(31_004, 2),
    /** To a broker, one-way: {@link Credit}. */
    CREDIT(31_005),
    /** To a broker: {@link Commit}, answered with no body once it is durable. */
    COMMIT(31_006),
    /** To a broker: {@link Unsubscribe}, answered with no body. */
    UNSUBSCRIBE(31_007),
    /** To either, with no body, and answered with none. It shows each side that the other is alive. */
    PING(31_008),
    /** To a broker: {@link Fail}, answered with no body once the copy is durable. */
    FAIL(31_009),
    /** To a broker: {@link Prepare}, answered by a {@link Produced} with one result, which has no offset. */
    PREPARE(31_010, 2),
    /** To a broker: {@link Decide}, answered by {@link Decided} once the outcome is durable. */
    DECIDE(31_011),
    /** To a broker: {@link RegisterProducer}, answered with no body. */
    REGISTER_PRODUCER(31_012),
    /** To a broker: {@link Recall}, answered with no body once it is durable. */
    RECALL(31_013),
    /** To a broker: {@link Reply}, answered with no body once it is on its way to the requester. */
    REPLY(31_014),
    /** To a broker: {@link Unsubscribe}, answered with no body. The member stays, but all its queues are revoked. */
    DRAIN(31_015),

    /** To a broker: {@link ReceiveCall}, answered by {@link ReceiveResult} once the leases are durable. */
    RECEIVE(31_020),
    /** To a broker: {@link Settlement}, answered by its result once that is durable. */
    SETTLE(31_021),
    /** To a broker: {@link CopyIn}, answered with no body once it is durable. */
    COPY_IN(31_022),
    /** {@link ThreadDump}, with its text: the answer to {@link #DUMP_THREADS}. */
    THREADS(31_023),
    /** To either, with no body, and answered by {@link Challenge}. */
    CHALLENGE(31_050),
    /** To either: {@link Authenticate}, answered with no body. */
    AUTHENTICATE(31_051),

    /** Pushed, one-way: {@link QueueGrant}. */
    GRANT(31_101),
    /** Pushed, one-way: {@link Revoke}. */
    REVOKE(31_102),
    /** Pushed, one-way: {@link Deliver}. */
    DELIVER(31_103),
    /** Pushed, one-way: {@link Ended}. */
    ENDED(31_104),
    /** Pushed by a name server, one-way: {@link RouteChanged}. */
    ROUTE_CHANGED(31_105),
    /** Pushed, one-way: {@link ConfigPush}. */
    CONFIG(31_106),
    /** Pushed, one-way: {@link Check}. */
    CHECK(31_107),
    /** Pushed, one-way: {@link Reply}. */
    REPLIED(31_108),
    /** {@link ThreadDump}, without text. It goes only to a client that has sent {@link #DUMPS_THREADS_FIELD}. */
    DUMP_THREADS(31_109);

    /** The newest that this side reads. A frame has the oldest version that can read its call. */
    public static final int VERSION = 2;

    /** The header field in which a connection's first request may name its client. */
    public static final String CLIENT_ID_FIELD = "clientId";

    /** Beside the id. A client without it would close its connection at a request that it does not know. */
    public static final String DUMPS_THREADS_FIELD = "dumpsThreads";

    private static final int FIRST_CODE = 31_000;
    private static final int LAST_CODE = 31_999;
    private static final Call[] ALL = values();

    private final int code;
    private final int version;

    Call(int code) {
        this(code, 1);
    }

    Call(int code, int version) {
        this.code = code;
        this.version = version;
    }

    /** Whether the request is in the range kept for these calls, known to this version or not. */
    public static boolean covers(Frame request) {
        return request.code() >= FIRST_CODE && request.code() <= LAST_CODE;
    }

    /** Throws {@code UNSUPPORTED} for a call or a version that is newer than this code. */
    public static Call of(Frame request) {
        Call call = find(request.code());
        if (call == null || request.version() > VERSION) {
            throw ErrorCode.UNSUPPORTED.exception(
                    "Request %s of version %s is not supported. This side speaks version %s."
                            .formatted(request.code(), request.version(), VERSION));
        }
        return call;
    }

    public Frame request(int opaque, Body body, ByteBufAllocator allocator) {
        return frame(Frame.Kind.REQUEST, opaque, body, allocator);
    }

    public Frame oneWay(Body body, ByteBufAllocator allocator) {
        return frame(Frame.Kind.ONE_WAY, 0, body, allocator);
    }

    public static Frame success(Frame request, Body body, ByteBufAllocator allocator) {
        return request.response(0, null, new Fields(), body.encode(allocator));
    }

    public static Frame failure(Frame request, SluiceException failure) {
        return request.response(failure.code().number(), failure.getMessage());
    }

    /** The failure that a response reports, if any. */
    public static @Nullable SluiceException failureIn(Frame response) {
        if (response.code() == 0) {
            return null;
        }
        ErrorCode code = ErrorCode.find(response.code());
        String remark = response.remark() == null ? "" : response.remark();
        if (code == null) {
            return ErrorCode.UNSUPPORTED.exception(
                    "The server answered %s (%s). Is it Sluice, and no newer than this client?"
                            .formatted(response.code(), Text.quote(remark)));
        }
        return new SluiceException(code, remark);
    }

    public static <T extends RecordBody> T read(Frame frame, Class<T> type) {
        return read(frame, RecordBody.reader(type));
    }

    /** Decodes a frame's body, and reports one that ends early as malformed. */
    public static <T> T read(Frame frame, Function<ByteBuf, T> reader) {
        try {
            return reader.apply(frame.body());
        } catch (IndexOutOfBoundsException | IllegalArgumentException e) {
            throw Bytes.malformed("the body of frame " + frame.code() + " ends early or holds a bad value");
        }
    }

    static ErrorCode readErrorCode(ByteBuf in) {
        ErrorCode code = ErrorCode.find(Bytes.readCount(in));
        return code == null ? ErrorCode.INTERNAL : code;
    }

    private static @Nullable Call find(int code) {
        for (Call call : ALL) {
            if (call.code == code) {
                return call;
            }
        }
        return null;
    }

    private Frame frame(Frame.Kind kind, int opaque, Body body, ByteBufAllocator allocator) {
        return new Frame(
                Frame.Encoding.BINARY, kind, code, version, opaque, null, new Fields(), body.encode(allocator));
    }
}
