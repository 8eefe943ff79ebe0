package io.sluice.wire.server;

import io.netty.handler.ssl.SslContext;
import io.sluice.heap.HeapLimit;
import io.sluice.thread.LogThrottle;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts and limits a node's connections, in all and by address, and holds their idle time and TLS. Thread-safe. */
public final class ConnectionLimiter {
    private static final Logger LOG = LoggerFactory.getLogger(ConnectionLimiter.class);

    /** {@code context} gives the one for a new connection. Unless it {@code isRequired}, a peer may do without. */
    public record Tls(Supplier<SslContext> context, boolean isRequired) {}

    private final int maxPerAddress;
    private final int idleSeconds;
    private final @Nullable Tls tls;
    private final Map<String, Integer> counts = new HashMap<>();
    private final int maxInAll = HeapLimit.CONNECTIONS.max();
    private int inAll;
    private final LogThrottle warning = new LogThrottle();

    public ConnectionLimiter(int maxPerAddress, int idleSeconds, @Nullable Tls tls) {
        this.maxPerAddress = maxPerAddress;
        this.idleSeconds = idleSeconds;
        this.tls = tls;
    }

    /** Whether one more connection from that host is allowed. If so, call {@link #leave} when it closes. */
    public synchronized boolean enter(String host) {
        if (inAll < maxInAll && counts.getOrDefault(host, 0) < maxPerAddress) {
            inAll++;
            counts.merge(host, 1, Integer::sum);
            return true;
        }
        if (warning.allows()) {
            if (inAll < maxInAll) {
                LOG.warn(
                        "{} has {} connections, which is the limit for one address. More are refused.",
                        host,
                        maxPerAddress);
            } else {
                LOG.warn("Connections are being refused: {}", HeapLimit.CONNECTIONS.describe());
            }
        }
        return false;
    }

    public synchronized void leave(String host) {
        inAll--;
        counts.computeIfPresent(host, (same, count) -> count == 1 ? null : count - 1);
    }

    public boolean needsTls() {
        return tls != null && tls.isRequired();
    }

    int idleSeconds() {
        return idleSeconds;
    }

    @Nullable
    Tls tls() {
        return tls;
    }
}
