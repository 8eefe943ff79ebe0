package io.sluice.protocol.remoting.admin;

import io.sluice.broker.api.CallerContext;
import io.sluice.broker.api.Counter;
import io.sluice.broker.api.RuntimeStats;
import io.sluice.broker.api.TopicDirectory;
import io.sluice.catalog.Group;
import io.sluice.catalog.ReplicaSet;
import io.sluice.catalog.command.Existing;
import io.sluice.model.ErrorCode;
import io.sluice.model.Text;
import io.sluice.ops.cluster.BrokerOps;
import io.sluice.ops.stats.StatsOps;
import io.sluice.ops.view.ReplicationView;
import io.sluice.protocol.remoting.codec.Header;
import io.sluice.protocol.remoting.codec.Responses;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;
import java.util.List;
import java.util.Objects;

/**
 * This broker's status, replicas and rates. Where RocketMQ counts by the hour or the day, Sluice counts from its start.
 */
record StatusHandler(
        String broker, CallerContext caller, TopicDirectory topics, BrokerOps brokers, StatsOps stats, String version) {
    private record Period(long sum, double tps) {}

    private record Rates(Period statsMinute, Period statsHour, Period statsDay) {
        static Rates of(long recent, long total, double perSecond) {
            Period all = new Period(total, perSecond);
            return new Rates(new Period(recent, perSecond), all, all);
        }
    }

    private record Replica(
            String addr,
            long slaveAckOffset,
            long diff,
            boolean inSync,
            long transferredByteInSecond,
            long transferFromWhere) {}

    private record Replicas(
            boolean master, long masterCommitLogMaxOffset, long inSyncSlaveNums, List<Replica> haConnectionInfo) {}

    Future<Frame> show(Frame head) {
        return brokers.runtimeStats(broker).map(now -> Responses.json(head, StatusTable.of(now, version)));
    }

    Future<Frame> replicas(Frame head) {
        return brokers.show(broker)
                .compose(view -> brokers.runtimeStats(broker).map(now -> {
                    ReplicationView set = view.replication();
                    List<Replica> others = set == null
                            ? List.of()
                            : set.replicas().stream()
                                    .filter(each -> !each.node().equals(set.master()))
                                    .map(each -> describe(each, now))
                                    .toList();
                    return Responses.json(
                            head,
                            new Replicas(
                                    true,
                                    now.log().endPosition(),
                                    others.stream().filter(Replica::inSync).count(),
                                    others));
                }));
    }

    /**
     * The log and the queues' indexes expire together, so one round of retention serves all the requests to clean up.
     */
    Future<Frame> deleteExpired(Frame head) {
        return brokers.applyRetention(broker, caller.causedBy(Tool.ACTOR)).map(Responses.success(head));
    }

    /** A group's key is {@code TOPIC@GROUP}. */
    Future<Frame> rates(Header header, Frame head) {
        String name = header.text("statsName");
        String key = header.text("statsKey");
        Counter counter = switch (name) {
            case "BROKER_PUT_NUMS" -> new Counter(Counter.Kind.STORED, 0, 0);
            case "BROKER_GET_NUMS" -> new Counter(Counter.Kind.DELIVERED, 0, 0);
            case "TOPIC_PUT_NUMS", "TOPIC_PUT_SIZE" ->
                new Counter(Counter.Kind.STORED, topics.get(key).id(), 0);
            case "GROUP_GET_NUMS", "GROUP_GET_SIZE" -> ofGroup(Counter.Kind.DELIVERED, key);
            case "SNDBCK_PUT_NUMS" -> ofGroup(Counter.Kind.FAILED, key);
            default -> throw ErrorCode.UNSUPPORTED.exception("Sluice does not count " + Text.quote(name) + ".");
        };
        return stats.count(broker, counter)
                .map(value -> Responses.json(
                        head,
                        name.endsWith("_SIZE")
                                ? Rates.of(
                                        value.recentBytes(),
                                        value.flow().bytes(),
                                        value.flow().bytesPerSecond())
                                : Rates.of(
                                        value.recentMessages(),
                                        value.flow().messages(),
                                        value.flow().messagesPerSecond())));
    }

    private Counter ofGroup(Counter.Kind kind, String key) {
        int at = key.indexOf('@');
        Group group = Existing.group(caller.principal().catalog(), at < 0 ? "" : key.substring(at + 1));
        return new Counter(kind, topics.get(key.substring(0, at)).id(), group.id());
    }

    /** One that is in sync is sent just what is stored. One that has not been heard from has -1 for its position. */
    private static Replica describe(ReplicationView.Replica replica, RuntimeStats master) {
        Long lagBytes = replica.lagBytes();
        long position = lagBytes == null ? -1 : master.log().endPosition() - lagBytes;
        boolean isInSync = replica.standing() == ReplicaSet.Standing.IN_SYNC;
        return new Replica(
                replica.node(),
                position,
                Objects.requireNonNullElse(lagBytes, -1L),
                isInSync,
                isInSync ? Math.round(master.sends().bytesPerSecond()) : 0,
                position);
    }
}
