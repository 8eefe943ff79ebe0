package io.sluice.client.internal.request;

import io.sluice.client.internal.retry.BrokerLinks;
import io.sluice.client.internal.retry.RetryableRequest;
import io.sluice.model.Attributes;
import io.sluice.model.BrokerRoute;
import io.sluice.model.Compression;
import io.sluice.model.ErrorCode;
import io.sluice.model.Limits;
import io.sluice.model.RequestProperties;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.BatchBuilder;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.Reply;
import io.vertx.core.Future;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/** Sends a reply through the broker that its request came from, or after a failure through any. */
public final class ReplyRequest implements RetryableRequest<Void> {
    private final BrokerLinks links;
    private final String broker;
    private final Reply reply;
    private boolean hasTried;

    /** Throws if the properties are not those of a request, or the body is too large. */
    public ReplyRequest(BrokerLinks links, String broker, String id, Map<String, String> ofRequest, byte[] body) {
        Map<String, String> properties = new HashMap<>(ofRequest);
        properties.keySet().retainAll(Set.of(RequestProperties.REPLY_TO, RequestProperties.CORRELATION_ID));
        if (properties.size() < 2) {
            throw ErrorCode.INVALID_MESSAGE.exception("The message " + id + " is not a request.");
        }
        Batch.checkBodySize(body.length, Limits.MAX_BODY_BYTES);
        Attributes attributes = new Attributes(id, System.currentTimeMillis(), null, null, properties, 0, 0);
        this.links = links;
        this.broker = broker;
        this.reply = new Reply(new BatchBuilder().add(attributes, body).buildOnHeap(Compression.NONE));
    }

    @Override
    public Future<Void> attempt() {
        Future<String> chosen = hasTried ? links.brokers().map(this::anyOf) : Future.succeededFuture(broker);
        hasTried = true;
        return chosen.compose(links::to).compose(link -> link.call(Call.REPLY, reply));
    }

    @Override
    public long sizeBytes() {
        return reply.batch().sizeBytes();
    }

    private String anyOf(List<BrokerRoute> online) {
        return online.isEmpty()
                ? broker
                : online.get(ThreadLocalRandom.current().nextInt(online.size())).broker();
    }
}
