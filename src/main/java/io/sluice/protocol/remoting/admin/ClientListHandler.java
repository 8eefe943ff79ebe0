package io.sluice.protocol.remoting.admin;

import io.sluice.broker.api.Client;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupSettings;
import io.sluice.model.Text;
import io.sluice.ops.cluster.ClientOps;
import io.sluice.ops.group.ConsumerOps;
import io.sluice.ops.view.MembersView;
import io.sluice.protocol.remoting.codec.Header;
import io.sluice.protocol.remoting.codec.Responses;
import io.sluice.protocol.remoting.codec.SubscriptionData;
import io.sluice.wire.Language;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Lists a group's consumers or producers. Tools ask one broker, picked at random, and Sluice's clients connect only to
 * those that they use. So the answer covers every broker.
 */
record ClientListHandler(String broker, ClientOps clients, ConsumerOps consumers) {
    private static final int NOT_ONLINE = 206;

    private record Link(@Nullable String clientId, String clientAddr, Language language, int version) {
        /** Tools show a version beyond all that they know as {@code HIGHER_VERSION}. */
        static Link of(Client.Seen client) {
            return new Link(
                    client.id(),
                    client.address(),
                    client.language(),
                    client.kind() == Client.Kind.ROCKETMQ ? client.version() : Integer.MAX_VALUE);
        }
    }

    /** Its time is when it connected. */
    private record Producer(
            @Nullable String clientId, String remoteIP, Language language, int version, long lastUpdateTimestamp) {}

    private record ProducerTable(Map<String, List<Producer>> data) {}

    private record Producers(List<Link> connectionSet) {}

    private record Consumers(
            List<Link> connectionSet,
            Map<String, SubscriptionData> subscriptionTable,
            String consumeType,
            String messageModel,
            String consumeFromWhere) {}

    Future<Frame> producers(Header header, Frame head) {
        String group = header.text("producerGroup");
        return clients.inGroup(group, broker).map(found -> {
            List<Link> links = found.stream()
                    .filter(client -> client.producerGroups().contains(group))
                    .map(Link::of)
                    .toList();
            return links.isEmpty()
                    ? head.response(
                            Responses.SYSTEM_ERROR, "No producer of the group " + Text.quote(group) + " is connected.")
                    : Responses.json(head, new Producers(links));
        });
    }

    /** This one is about this broker alone. */
    Future<Frame> allProducers(Frame head, Context context) {
        return clients.on(broker)
                .compose(found -> Bodies.answer(head, context, () -> {
                    Map<String, List<Producer>> byGroup = new TreeMap<>();
                    for (Client.Seen client : found) {
                        Link link = Link.of(client);
                        Producer producer = new Producer(
                                link.clientId(), link.clientAddr(), link.language(), link.version(), client.sinceMs());
                        client.producerGroups()
                                .forEach(group -> byGroup.computeIfAbsent(group, first -> new ArrayList<>())
                                        .add(producer));
                    }
                    return new ProducerTable(byGroup);
                }));
    }

    Future<Frame> consumers(Header header, Frame head) {
        String group = header.text("consumerGroup");
        return clients.inGroup(group, broker).compose(found -> {
            List<Client.Seen> reading = found.stream()
                    .filter(client -> client.consumerGroups().containsKey(group))
                    .toList();
            return reading.isEmpty()
                    ? Future.succeededFuture(head.response(
                            NOT_ONLINE, "No consumer of the group " + Text.quote(group) + " is connected."))
                    : consumers.members(group).map(members -> Responses.json(head, describe(group, reading, members)));
        });
    }

    private Consumers describe(String group, List<Client.Seen> clients, MembersView members) {
        Client.Reading reading =
                Objects.requireNonNull(clients.get(0).consumerGroups().get(group));
        Map<String, SubscriptionData> topics = new TreeMap<>();
        members.members()
                .forEach(member -> member.subscriptions()
                        .forEach((topic, tags) -> topics.put(
                                topic,
                                SubscriptionData.of(
                                        topic, tags, reading.spellings().get(topic)))));
        return new Consumers(
                clients.stream().map(Link::of).toList(),
                topics,
                reading.pushed() ? "CONSUME_PASSIVELY" : "CONSUME_ACTIVELY",
                broadcasts(group, clients.get(0), reading) ? "BROADCASTING" : "CLUSTERING",
                switch (reading.start()) {
                    case EARLIEST -> "CONSUME_FROM_FIRST_OFFSET";
                    case LATEST -> "CONSUME_FROM_LAST_OFFSET";
                    case TIME -> "CONSUME_FROM_TIMESTAMP";
                });
    }

    /** A gRPC client has no say in it, and follows its group's mode. */
    private boolean broadcasts(String name, Client.Seen client, Client.Reading reading) {
        Group group = consumers.catalog().current().findGroup(name);
        return client.kind() == Client.Kind.GRPC
                ? group != null && group.mode() == GroupSettings.Mode.BROADCAST
                : reading.broadcast();
    }
}
