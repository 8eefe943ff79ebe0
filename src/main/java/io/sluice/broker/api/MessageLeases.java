package io.sluice.broker.api;

import io.sluice.model.Attributes;
import io.sluice.wire.Consumption;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;

/**
 * Messages that have been leased.
 *
 * @param isReady after a wait, whether there may be messages now
 */
public record MessageLeases(List<Leased> leases, boolean isReady) {
    public static final MessageLeases READY = new MessageLeases(List.of(), true);
    public static final MessageLeases NONE = new MessageLeases(List.of(), false);

    /** A lease's id follows from its message and a serial number. RocketMQ's handles have room for no more. */
    public static long idOf(int queue, long offset, int serial) {
        return ((offset * 31 + queue) << 31) | serial;
    }

    /** A message, where it lies in the log, and who sent it. */
    public record Found(StoredMessage message, long position, InetSocketAddress sender) {}

    /**
     * One message.
     *
     * @param queue one of the topic's, or {@link Consumption#RETRY_QUEUE}
     * @param attempt from 1
     */
    public record Leased(long id, int queue, int attempt, long expiresAtMs, Found found) {
        public StoredMessage message() {
            return found.message();
        }

        public int serial() {
            return (int) id & Integer.MAX_VALUE;
        }

        /** As having failed so often. */
        public QueuedMessage queued(int failures) {
            StoredMessage stored = message();
            return new QueuedMessage(
                    queue,
                    stored.offset(),
                    found.position(),
                    stored.storeTimeMs(),
                    found.sender(),
                    0,
                    stored.attributes().with(failures, Map.of()),
                    stored.body().duplicate(),
                    stored.compression());
        }

        /** The message's own, but with all the failures so far as its attempts. */
        public Attributes attributes() {
            return message().attributes().with(attempt - 1, Map.of());
        }
    }
}
