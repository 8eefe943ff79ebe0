package io.sluice.protocol.remoting;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.sluice.catalog.Broker;
import io.sluice.catalog.KeyValue;
import io.sluice.cluster.RouteTable;
import io.sluice.model.Address;
import io.sluice.model.BrokerRoute;
import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.Queues;
import io.sluice.model.SluiceException;
import io.sluice.model.TopicRoute;
import io.sluice.protocol.remoting.codec.Header;
import io.sluice.protocol.remoting.codec.RequestCode;
import io.sluice.protocol.remoting.codec.Responses;
import io.sluice.wire.frame.Frame;
import io.sluice.wire.server.Protocol;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** RocketMQ's requests to a name server. Its routes have no way to mark a queue offline, so those are left out.
 *
 * @param fixesOrder whether a route has its topic's order configuration, which producers then follow in its place
 */
public record RemotingNamesrv(RouteTable routes, Context context, boolean fixesOrder, AdminRequests admin)
        implements Protocol {
    private static final int MASTER_ID = 0;
    private static final int TEMPLATE_BIT = 1;
    private static final String SPECIAL_SUFFIX = "-special";

    private record BrokerData(String cluster, String brokerName, Map<Integer, String> brokerAddrs) {}

    private record QueueData(String brokerName, int readQueueNums, int writeQueueNums, int perm, int topicSysFlag) {}

    private record Route(
            List<BrokerData> brokerDatas,
            List<QueueData> queueDatas,
            Map<String, List<String>> filterServerTable,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String orderTopicConf) {}

    private record ClusterInfo(Map<String, BrokerData> brokerAddrTable, Map<String, List<String>> clusterAddrTable) {}

    @Override
    public Future<Frame> handle(Frame request) {
        Frame head = request.head();
        return switch (RequestCode.of(request)) {
            case ROUTE ->
                routes.requestedRoute(new Header(request.fields()).text("topic"), context)
                        .map(found -> Responses.json(head, route(found)));
            case CLUSTER_INFO -> Future.succeededFuture(Responses.json(head, clusterInfo()));

            default -> admin.handle(request);
        };
    }

    @Override
    public Frame refuse(Frame request, SluiceException failure) {
        return Responses.refusal(request, failure);
    }

    /** A topic's permission as RocketMQ writes it. */
    public static int permOf(String topic, Queues queues) {
        return queues.permission().bits() | (topic.equals(Names.TEMPLATE) ? TEMPLATE_BIT : 0);
    }

    /**
     * A tool that is given a cluster sends the same request to each of its brokers, which cannot tell that they were
     * not named. So special brokers are listed as a cluster of their own.
     */
    public static String clusterOf(Broker broker) {
        return broker.cluster() + (broker.kind() == Broker.Kind.SPECIAL ? SPECIAL_SUFFIX : "");
    }

    private BrokerData brokerData(String cluster, String broker, Address master) {
        Map<Integer, String> addresses = new TreeMap<>();
        routes.standbysOf(broker).forEach((id, address) -> addresses.put(id, address.toString()));
        addresses.put(MASTER_ID, master.toString());
        return new BrokerData(cluster, broker, addresses);
    }

    private Route route(TopicRoute whole) {
        routes.requests().noteRemoting();
        String topic = whole.topic();
        String order =
                fixesOrder ? routes.serving().catalog().governance().findValue(KeyValue.ORDER_NAMESPACE, topic) : null;
        Route route = new Route(new ArrayList<>(), new ArrayList<>(), Map.of(), order);
        for (BrokerRoute broker : whole.brokers()) {
            if (broker.master() != null) {
                Queues queues = broker.queues();
                int perm = permOf(topic, queues);
                route.brokerDatas().add(brokerData(broker.cluster(), broker.broker(), broker.master()));
                route.queueDatas()
                        .add(new QueueData(broker.broker(), queues.readQueues(), queues.writeQueues(), perm, 0));
            }
        }
        if (route.brokerDatas().isEmpty()) {
            throw ErrorCode.NO_SUCH_TOPIC.exception("No broker of the topic '" + topic + "' is up.");
        }
        return route;
    }

    private ClusterInfo clusterInfo() {
        ClusterInfo info = new ClusterInfo(new TreeMap<>(), new TreeMap<>());
        for (Broker broker : routes.serving().catalog().brokers()) {
            Address master = routes.findAddress(broker.name());
            if (master != null) {
                String cluster = clusterOf(broker);
                info.brokerAddrTable().put(broker.name(), brokerData(cluster, broker.name(), master));
                info.clusterAddrTable()
                        .computeIfAbsent(cluster, name -> new ArrayList<>())
                        .add(broker.name());
            }
        }
        return info;
    }
}
