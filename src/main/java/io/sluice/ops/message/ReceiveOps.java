package io.sluice.ops.message;

import io.sluice.broker.api.MessageLeases;
import io.sluice.broker.api.ReceiveRequest;
import io.sluice.broker.operate.BrokerCall;
import io.sluice.broker.operate.Brokers;
import io.sluice.cluster.RouteTable;
import io.sluice.model.Address;
import io.sluice.model.ErrorCode;
import io.sluice.model.Filter;
import io.sluice.model.Names;
import io.sluice.model.StartAt;
import io.sluice.model.Text;
import io.sluice.model.TopicRoute;
import io.sluice.ops.common.Answers;
import io.sluice.ops.view.Deliveries;
import io.sluice.ops.view.MessageView;
import io.sluice.ops.view.MessageView.Encoding;
import io.sluice.ops.view.SettledView;
import io.sluice.wire.Settlement;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Consumes as a group without a connection. Brokers keep the loans, so any node can settle what another has received.
 * Waiting and taking are apart, or the brokers that lost the race to answer would lend messages to nobody.
 */
public final class ReceiveOps {
    /** Short, because a wait on a broker that dies is only found out by its timeout. */
    private static final long WAIT_MS = 2000;

    private static final long AFTER_A_FAULT_MS = 500;
    private static final Pattern RECEIPT = Pattern.compile("(.+):([0-9a-f]{16})");

    /**
     * Who consumes, and how. See {@link ReceiveRequest}.
     *
     * @param start where the group begins if it has never consumed the topic
     */
    public record Consumer(
            String group, String topic, String member, Filter tags, StartAt start, long timeoutMs, Address from) {
        public Consumer {
            Names.checkGroup(group);
        }

        private ReceiveRequest request(long topicId, int limit, long waitMs) {
            return new ReceiveRequest(
                    group, topicId, member, tags, start.timeMs(), limit, waitMs, timeoutMs, from, null, null);
        }
    }

    private record Wait(
            String broker,
            String group,
            long topicId,
            @Nullable String member) {}

    private final RouteTable routes;
    private final Brokers brokers;
    private final Context context;

    /** All who wait here for the same thing share one request to its broker. */
    private final Map<Wait, Future<?>> waits = new HashMap<>();

    public ReceiveOps(RouteTable routes, Brokers brokers, Context context) {
        this.routes = routes;
        this.brokers = brokers;
        this.context = context;
    }

    /** From the first broker that has any, without waiting. It fails only if every broker does. */
    public Future<Deliveries> take(Consumer consumer, int limit, Encoding encoding) {
        return routes.openedRoute(consumer.topic(), context).compose(route -> take(route, consumer, limit, encoding));
    }

    private Future<Deliveries> take(TopicRoute route, Consumer consumer, int limit, Encoding encoding) {
        List<String> names = new ArrayList<>(ReadOps.brokersOf(route));
        Collections.shuffle(names);
        ReceiveRequest request = consumer.request(route.id(), limit, 0);
        Answers<MessageLeases> answers = new Answers<>(new TreeMap<>(), new TreeMap<>());
        Future<?> asked = Future.succeededFuture();
        for (String name : names) {
            asked = asked.transform(done -> answers.flatten(MessageLeases::leases, (broker, lease) -> lease)
                            .findAny()
                            .isPresent()
                    ? Future.succeededFuture()
                    : answers.note(name, brokers.call(name, BrokerCall.RECEIVE, request)));
        }
        return asked.transform(done -> answers.given().isEmpty()
                ? Future.failedFuture(answers.failures().values().iterator().next())
                : context.executeBlocking(() -> view(consumer.topic(), answers, encoding), false));
    }

    /** Completes when some broker may have messages, or sooner. It never fails. */
    public Future<?> await(Consumer consumer) {
        TopicRoute route = routes.route(consumer.topic());
        return Future.any(ReadOps.brokersOf(route).stream()
                .map(broker -> await(broker, consumer.request(route.id(), 0, WAIT_MS)))
                .toList());
    }

    /** A malformed receipt settles none. */
    public Future<SettledView> settle(String group, String topic, List<String> receipts, Settlement.Answer answer) {
        long topicId = routes.route(topic).id();
        Map<String, Set<Long>> leases = new TreeMap<>();
        for (String receipt : receipts) {
            Matcher parts = RECEIPT.matcher(receipt);
            if (!parts.matches()) {
                throw ErrorCode.INVALID_REQUEST.exception(Text.quote(receipt) + " is not a receipt.");
            }
            leases.computeIfAbsent(parts.group(1), first -> new LinkedHashSet<>())
                    .add(HexFormat.fromHexDigitsToLong(parts.group(2)));
        }
        Function<String, List<Long>> leasesOn = broker -> List.copyOf(leases.getOrDefault(broker, Set.of()));
        return Answers.gather(
                        leases.keySet(),
                        broker -> brokers.call(
                                broker,
                                BrokerCall.SETTLE,
                                new Settlement(group, topicId, leasesOn.apply(broker), answer)))
                .map(answers -> {
                    List<String> lapsed = answers.flatten(Settlement.Result::lapsed, ReceiveOps::receipt)
                            .toList();
                    List<String> unknown = answers.failures().keySet().stream()
                            .flatMap(broker -> leasesOn.apply(broker).stream().map(id -> receipt(broker, id)))
                            .toList();
                    int all = leases.values().stream().mapToInt(Set::size).sum();
                    return new SettledView(all - lapsed.size() - unknown.size(), lapsed, unknown, answers.errors());
                });
    }

    private Future<?> await(String broker, ReceiveRequest request) {
        Wait key = new Wait(broker, request.group(), request.topicId(), request.member());
        Future<?> wait = waits.get(key);
        if (wait == null || wait.isComplete()) {
            Future<?> begun = brokers.call(broker, BrokerCall.RECEIVE, request)
                    .recover(failure -> context.owner().timer(AFTER_A_FAULT_MS).mapEmpty());
            waits.put(key, begun);
            begun.onComplete(done -> waits.remove(key, begun));
            return begun;
        }
        return wait;
    }

    private static Deliveries view(String topic, Answers<MessageLeases> answers, Encoding encoding) {
        List<Deliveries.Item> items = answers.flatten(
                        MessageLeases::leases,
                        (broker, lease) -> new Deliveries.Item(
                                receipt(broker, lease.id()),
                                lease.attempt(),
                                Instant.ofEpochMilli(lease.expiresAtMs()),
                                MessageView.of(topic, broker, lease.queue(), lease.message(), encoding)))
                .toList();
        return new Deliveries(items, answers.errors());
    }

    private static String receipt(String broker, long lease) {
        return broker + ":" + HexFormat.of().toHexDigits(lease);
    }
}
