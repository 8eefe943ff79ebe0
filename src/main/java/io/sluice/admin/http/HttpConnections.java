package io.sluice.admin.http;

import io.sluice.thread.MonotonicClock;
import io.sluice.wire.server.ConnectionLimiter;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpServerRequest;
import java.util.HashMap;
import java.util.Map;

/** Bounds an HTTP server's connections, and closes those that have gone too long without a whole request. */
public final class HttpConnections {
    static final int MAX_OPEN = 1024;

    /** One address cannot take them all. */
    static final int MAX_PER_ADDRESS = 768;

    private static final class Use {
        int requests;
        long idleSinceMs = MonotonicClock.nowMs();
    }

    private final ConnectionLimiter limiter;
    private final long maxIdleMs;
    private final Map<HttpConnection, Use> open = new HashMap<>();

    public HttpConnections(int maxPerAddress, int idleSeconds) {
        this.limiter = new ConnectionLimiter(Math.min(maxPerAddress, MAX_PER_ADDRESS), idleSeconds, null);
        this.maxIdleMs = 1000L * idleSeconds;
    }

    public void admit(HttpConnection connection) {
        String host = connection.remoteAddress().hostAddress();
        if (open.size() >= MAX_OPEN || !limiter.enter(host)) {
            connection.close();
            return;
        }
        open.put(connection, new Use());
        connection.closeHandler(closed -> {
            open.remove(connection);
            limiter.leave(host);
        });
    }

    /** Returns what to run when the request has been answered. */
    Runnable onRequest(HttpServerRequest request) {
        Use use = open.getOrDefault(request.connection(), new Use());
        use.requests++;
        return () -> {
            use.requests--;
            use.idleSinceMs = MonotonicClock.nowMs();
        };
    }

    /** A socket's own idle timeout starts again with each byte of a header. */
    public void closeIdle() {
        long nowMs = MonotonicClock.nowMs();
        Map.copyOf(open).forEach((connection, use) -> {
            if (use.requests == 0 && nowMs - use.idleSinceMs > maxIdleMs) {
                connection.close();
            }
        });
    }
}
