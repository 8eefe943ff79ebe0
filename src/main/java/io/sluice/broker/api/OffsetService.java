package io.sluice.broker.api;

import io.sluice.catalog.RequestContext;
import io.vertx.core.Future;
import org.jspecify.annotations.Nullable;

/**
 * Offsets for a client that assigns queues itself. The broker notes these questions, because their order tells where
 * a new consumer means to start.
 */
public interface OffsetService {
    /** Past the end of any queue, so it cannot be committed. A pull from it is sent to where its group is. */
    long UNKNOWN_OFFSET = 1L << 62;

    /** Where the group goes on. Null leaves the start to the client. It answers within a second. */
    Future<@Nullable Long> position(String group, String topic, int queue);

    /** {@code isAwaited} if the client waits for the answer, as tools do and running consumers do not. */
    Future<?> commit(String group, String topic, int queue, long offset, boolean isAwaited);

    /** The high watermark. */
    long end(String topic, int queue);

    /** Of the first message stored at that time or later, or else the end. */
    Future<Long> offsetAt(String topic, int queue, long timeMs);

    /** Notes that the group reads the topic. */
    Future<?> subscribe(String group, String topic, RequestContext cause);

    /** Gives a shared group that has never read the topic the default start. */
    Future<?> startByDefault(String group, String topic);
}
