package io.sluice.ops.cluster;

import io.sluice.broker.api.Client;
import io.sluice.broker.client.Clients;
import io.sluice.broker.operate.BrokerCall;
import io.sluice.broker.operate.Brokers;
import io.sluice.catalog.Broker;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.GroupSettings;
import io.sluice.catalog.command.Existing;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.model.ErrorCode;
import io.sluice.ops.common.Answers;
import io.sluice.ops.common.Paging;
import io.sluice.ops.view.ClientView;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Shows who is connected to the brokers. */
public record ClientOps(CatalogStore catalog, Brokers brokers) {
    /** A broker's name and the number of a connection there. */
    private static final Pattern CURSOR = Pattern.compile("(.+):([0-9]{1,18})");

    /** By broker, and there in the order in which they connected. {@code broker} null is all. */
    public Future<ClientView.Listing> list(@Nullable String broker, Clients.Filter filter, Paging paging) {
        Catalog now = catalog.current();
        if (broker != null) {
            Existing.broker(now, broker);
        }
        Matcher cursor = CURSOR.matcher(Objects.requireNonNullElse(paging.cursor(), ""));
        boolean goesOn = cursor.matches();
        if (!goesOn && paging.cursor() != null) {
            throw paging.foreignCursor();
        }
        String first = goesOn ? cursor.group(1) : "";
        long after = goesOn ? Long.parseLong(cursor.group(2)) : 0;
        List<String> asked = now.brokers().stream()
                .map(Broker::name)
                .filter(name -> (broker == null || broker.equals(name)) && name.compareTo(first) >= 0)
                .toList();
        return Answers.gather(
                        asked,
                        name -> brokers.call(
                                name,
                                BrokerCall.CLIENTS,
                                new BrokerCall.ListClients(filter, name.equals(first) ? after : 0, paging.limit())))
                .map(answers -> page(answers, paging.limit()));
    }

    /**
     * The clients that produce or consume for a group, on any broker that answers. One that is connected to several
     * brokers is given as one of them sees it: {@code preferred}, if it can.
     */
    public Future<List<Client.Seen>> inGroup(String group, String preferred) {
        Clients.Filter filter = new Clients.Filter(null, group, null);
        return Answers.gather(
                        Answers.everyBroker(catalog.current()),
                        name -> brokers.call(
                                name,
                                BrokerCall.CLIENTS,
                                new BrokerCall.ListClients(filter, 0, GroupSettings.MEMBER_LIMIT)))
                .map(answers -> {
                    Map<String, List<Client.Seen>> byId = new TreeMap<>();
                    answers.given()
                            .forEach((broker, found) -> found.clients().stream()
                                    .collect(Collectors.groupingBy(
                                            client -> Objects.requireNonNullElse(client.id(), client.address())))
                                    .forEach(broker.equals(preferred) ? byId::put : byId::putIfAbsent));
                    return byId.values().stream().flatMap(List::stream).toList();
                });
    }

    /** Those of one broker. It fails if they do not fit in one answer. */
    public Future<List<Client.Seen>> on(String broker) {
        return brokers.call(
                        broker,
                        BrokerCall.CLIENTS,
                        new BrokerCall.ListClients(new Clients.Filter(null, null, null), 0, Integer.MAX_VALUE))
                .map(found -> {
                    if (found.more()) {
                        throw ErrorCode.LIMIT_REACHED.exception(
                                "The broker has too many clients for one answer. Run 'sluice client list'.");
                    }
                    return found.clients();
                });
    }

    private static ClientView.Listing page(Answers<Clients.Found> answers, int limit) {
        List<ClientView> items = new ArrayList<>();
        String last = null;
        for (Map.Entry<String, Clients.Found> answer : answers.given().entrySet()) {
            for (Client.Seen client : answer.getValue().clients()) {
                if (items.size() == limit) {
                    return new ClientView.Listing(items, last, answers.errors());
                }
                items.add(ClientView.of(answer.getKey(), client));
                last = answer.getKey() + ":" + client.number();
            }
            if (answer.getValue().more()) {
                return new ClientView.Listing(items, last, answers.errors());
            }
        }
        return new ClientView.Listing(items, null, answers.errors());
    }
}
