package io.sluice.client.internal.retry;

import io.sluice.client.internal.loop.Deferred;
import io.sluice.client.internal.loop.Loop;
import io.sluice.client.internal.net.Link;
import io.sluice.model.ErrorCode;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.RegisterProducer;
import io.vertx.core.Future;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Registers this client's producer groups and reply address with every broker. It repeats that as a heartbeat, which
 * also reconnects.
 */
public final class ProducerRegistration {
    private static final long REPEAT_MS = 2_000;

    private final Deferred repeat;
    private final BrokerLinks links;

    /** The links whose brokers know where replies go. */
    private final Set<Link> receivingReplies = new HashSet<>();

    private RegisterProducer wanted = new RegisterProducer(List.of(), "");

    public ProducerRegistration(Loop loop, BrokerLinks links) {
        this.links = links;
        this.repeat = new Deferred(loop, REPEAT_MS, this::tellIfNeeded);
        links.onChange(() -> loop.defer(this::tellIfNeeded));
    }

    public void setGroups(Collection<String> names) {
        wanted = new RegisterProducer(List.copyOf(names), wanted.replyTo());
        tell();
    }

    /** Completes once some broker knows the name, which must always be the same. The others pass replies on to it. */
    public Future<?> receiveRepliesAs(String name) {
        wanted = new RegisterProducer(wanted.groups(), name);
        return receivingReplies.stream().anyMatch(Link::isOpen) ? Future.succeededFuture() : tell();
    }

    private void tellIfNeeded() {
        if (!wanted.groups().isEmpty() || !wanted.replyTo().isEmpty()) {
            tell();
        }
    }

    private Future<?> tell() {
        repeat.request();
        receivingReplies.removeIf(link -> !link.isOpen());
        return links.brokers()
                .compose(online -> online.isEmpty()
                        ? Future.failedFuture(ErrorCode.UNAVAILABLE.exception("No broker is online."))
                        : Future.any(online.stream()
                                .map(each -> links.to(each.broker()).compose(this::tell))
                                .toList()));
    }

    private Future<Void> tell(Link link) {
        RegisterProducer request = wanted;
        return link.call(Call.REGISTER_PRODUCER, request).andThen(answer -> {
            if (answer.succeeded() && !request.replyTo().isEmpty()) {
                receivingReplies.add(link);
            }
        });
    }
}
