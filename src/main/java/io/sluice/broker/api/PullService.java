package io.sluice.broker.api;

import io.sluice.wire.OffsetRange;
import io.vertx.core.Future;

/** Pulls with long polling. */
public interface PullService {
    long MAX_WAIT_MS = 60_000;

    /**
     * The first message comes whatever its size.
     *
     * @param commitOffset the client's progress in this queue, or -1
     */
    record Request(
            String group,
            String topic,
            int queue,
            long offset,
            int maxMessages,
            int maxBytes,
            long commitOffset,
            long waitMs) {}

    enum Status {
        FOUND,
        NOTHING_NEW,
        /** The client is to pull from the next offset. */
        NOTHING_MATCHED,
        /** The same, and it is to replace the offset that it keeps. */
        OFFSET_MOVED
    }

    record Result(Status status, long nextOffset, OffsetRange range) {}

    Future<Result> pull(Request request, PullFilter filter, MessageSink sink);
}
