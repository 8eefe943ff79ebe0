package io.sluice.protocol;

import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.sluice.wire.frame.Frame;

/** A copy of a request, which outlasts the read that brought it and can be sent more than once. */
final class KeptRequest {
    private static final int OVERHEAD_BYTES = 512;

    private final Frame head;
    private final byte[] body;

    KeptRequest(Frame request) {
        this.head = request.resent(request.kind(), request.opaque(), Unpooled.EMPTY_BUFFER);
        this.body = ByteBufUtil.getBytes(request.body());
    }

    /** Without the body. */
    Frame head() {
        return head;
    }

    Frame whole() {
        return head.resent(head.kind(), head.opaque(), Unpooled.wrappedBuffer(body));
    }

    boolean hasBody() {
        return body.length > 0;
    }

    /** About what it takes of the heap. */
    int sizeBytes() {
        int bytes = OVERHEAD_BYTES
                + body.length
                + (head.remark() == null ? 0 : 2 * head.remark().length());
        for (int i = 0; i < head.fields().size(); i++) {
            bytes +=
                    2 * (head.fields().name(i).length() + head.fields().value(i).length());
        }
        return bytes;
    }
}
