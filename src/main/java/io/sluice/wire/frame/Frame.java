package io.sluice.wire.frame;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.sluice.wire.Language;
import org.jspecify.annotations.Nullable;

/**
 * A request or a response, in RocketMQ's framing, which both kinds of client use.
 *
 * @param code what is asked for; in a response, the result
 * @param opaque chosen by the requester, and repeated in the response
 * @param body in a received frame, valid only until its handler returns; retain it to keep it
 */
public record Frame(
        Encoding encoding,
        Kind kind,
        int code,
        int version,
        int opaque,
        @Nullable String remark,
        Fields fields,
        ByteBuf body,
        Language language) {
    /** One that Sluice sends. */
    public Frame(
            Encoding encoding,
            Kind kind,
            int code,
            int version,
            int opaque,
            @Nullable String remark,
            Fields fields,
            ByteBuf body) {
        this(encoding, kind, code, version, opaque, remark, fields, body, Language.JAVA);
    }

    /** How the header is written. */
    public enum Encoding {
        JSON,
        BINARY
    }

    public enum Kind {
        REQUEST,
        RESPONSE,
        /** A request that is never answered. */
        ONE_WAY;

        private static final int RESPONSE_FLAG = 1;
        private static final int ONE_WAY_FLAG = 2;

        static Kind ofFlags(int flags) {
            return (flags & RESPONSE_FLAG) != 0 ? RESPONSE : (flags & ONE_WAY_FLAG) != 0 ? ONE_WAY : REQUEST;
        }

        int flags() {
            return switch (this) {
                case REQUEST -> 0;
                case RESPONSE -> RESPONSE_FLAG;
                case ONE_WAY -> ONE_WAY_FLAG;
            };
        }
    }

    /** As much of this request as its response needs. Keep that while it waits, because the rest may be large. */
    public Frame head() {
        return new Frame(encoding, kind, code, version, opaque, null, new Fields(), Unpooled.EMPTY_BUFFER, language);
    }

    /** The same, as another sender passes it on. */
    public Frame resent(Kind asKind, int withOpaque, ByteBuf content) {
        return new Frame(encoding, asKind, code, version, withOpaque, remark, fields, content, language);
    }

    /** The response to this request. It does not touch the body, so it may be called after the handler returned. */
    public Frame response(int result, @Nullable String text, Fields values, ByteBuf content) {
        return new Frame(encoding, Kind.RESPONSE, result, version, opaque, text, values, content);
    }

    public Frame response(int result, @Nullable String text) {
        return response(result, text, new Fields(), Unpooled.EMPTY_BUFFER);
    }
}
