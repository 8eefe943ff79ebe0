package io.sluice.ops.message;

import io.sluice.broker.api.CallerContext;
import io.sluice.broker.send.TraceAuthors;
import io.sluice.catalog.RequestContext;
import io.sluice.model.Message;
import io.sluice.thread.LogThrottle;
import io.sluice.wire.TraceBatch;
import io.sluice.wire.TraceEntry;
import io.vertx.core.Context;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Stores the entries that a node reports for its clients, or drops them if it cannot. It belongs to one context. */
public final class TraceWriter {
    private static final Logger LOG = LoggerFactory.getLogger(TraceWriter.class);
    private static final int MAX_SENDS_IN_FLIGHT = 64;

    /** A send needs an address, which is that of the first client. Each entry names its own. */
    private record Gathered(TraceBatch batch, InetSocketAddress from) {}

    private final SendOps sends;
    private final Context context;
    private final LogThrottle warning = new LogThrottle();

    /** A message names one user, or none under the empty name. */
    private final Map<String, Gathered> byUser = new HashMap<>();

    private int inFlight;

    public TraceWriter(SendOps sends, Context context) {
        this.sends = sends;
        this.context = context;
    }

    public void add(TraceEntry entry, CallerContext client) {
        if (byUser.isEmpty()) {
            context.owner().setTimer(TraceBatch.GATHER_MS, due -> {
                byUser.forEach(this::send);
                byUser.clear();
            });
        }
        String user = Objects.requireNonNullElse(client.user(), "");
        Gathered gathered = byUser.computeIfAbsent(user, first -> new Gathered(new TraceBatch(), client.address()));
        gathered.batch.add(entry);
        if (gathered.batch.isFull()) {
            send(user, gathered);
        }
    }

    private void send(String user, Gathered gathered) {
        Message message = gathered.batch.take();
        if (message == null) {
            return;
        }
        if (inFlight >= MAX_SENDS_IN_FLIGHT) {
            warn("The brokers are not keeping up.");
            return;
        }
        SendOps.Addressed marked =
                new SendOps.Addressed(user.isEmpty() ? message : message.property(TraceAuthors.PROPERTY, user), null);
        inFlight++;
        sends.send(marked, RequestContext.now("the node's traces", ""), gathered.from)
                .onComplete(done -> inFlight--)
                .onFailure(failure -> warn(String.valueOf(failure.getMessage())));
    }

    private void warn(String reason) {
        if (warning.allows()) {
            LOG.warn("Traces of gRPC clients are being dropped. {}", reason);
        }
    }
}
