package io.sluice.protocol.remoting.admin;

import io.sluice.broker.api.BrokerStatusActivity;
import io.sluice.broker.api.BrokerSummary;
import io.sluice.broker.api.CallerContext;
import io.sluice.broker.api.Flow;
import io.sluice.broker.api.QueueBrowser;
import io.sluice.broker.api.StatsReport;
import io.sluice.broker.api.TopicDirectory;
import io.sluice.catalog.Group;
import io.sluice.catalog.command.Existing;
import io.sluice.model.ErrorCode;
import io.sluice.model.Text;
import io.sluice.ops.cluster.BrokerOps;
import io.sluice.ops.stats.StatsOps;
import io.sluice.protocol.remoting.codec.Header;
import io.sluice.protocol.remoting.codec.Responses;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** This broker's status and rates. Where RocketMQ counts by the hour or the day, Sluice counts from its start. */
record StatusHandler(
        String broker,
        CallerContext caller,
        TopicDirectory topics,
        QueueBrowser browser,
        BrokerOps brokers,
        StatsOps stats,
        String version) {
    /** RocketMQ's number for 5.3.3, the newest whose requests are known here. */
    private static final int PROTOCOL_VERSION = 479;

    private static final int SECONDS_A_MINUTE = 60;

    /** What tools print of thread pools and of a timer service that can fall behind. Sluice has neither. */
    private static final List<String> ALWAYS_ZERO = List.of(
            "sendThreadPoolQueueSize",
            "sendThreadPoolQueueHeadWaitTimeMills",
            "pullThreadPoolQueueSize",
            "pullThreadPoolQueueHeadWaitTimeMills",
            "pageCacheLockTimeMills",
            "timerReadBehind",
            "timerOffsetBehind",
            "msgPutTotalYesterdayMorning",
            "msgPutTotalTodayMorning",
            "msgGetTotalYesterdayMorning",
            "msgGetTotalTodayMorning");

    /** Tools expect these even of a replica that serves nothing. */
    private static final List<String> TRAFFIC = List.of(
            "putTps",
            "getTransferredTps",
            "getTransferedTps",
            "msgPutTotalTodayNow",
            "msgGetTotalTodayNow",
            "timerCongestNum");

    private record Status(Map<String, String> table) {}

    private record Period(long sum, double tps) {}

    private record Rates(Period statsMinute, Period statsHour, Period statsDay) {
        static Rates of(long total, double perSecond) {
            Period all = new Period(total, perSecond);
            return new Rates(
                    new Period(Math.min(total, Math.round(perSecond * SECONDS_A_MINUTE)), perSecond), all, all);
        }
    }

    Future<Frame> show(Frame head) {
        return brokers.summary(broker)
                .compose(status -> browser.logStartMs().map(startMs -> Responses.json(head, table(status, startMs))));
    }

    static Frame ofStandby(Frame request, String version) {
        return Responses.json(request, new Status(idle(version)));
    }

    /** A group's key is {@code TOPIC@GROUP}. */
    Future<Frame> rates(Header header, Frame head) {
        String name = header.text("statsName");
        String key = header.text("statsKey");
        Future<Flow> flow = switch (name) {
            case "BROKER_PUT_NUMS" ->
                brokers.summary(broker).map(status -> status.activity().in());
            case "BROKER_GET_NUMS" ->
                brokers.summary(broker).map(status -> status.activity().out());
            case "TOPIC_PUT_NUMS", "TOPIC_PUT_SIZE" -> statsOf(key).map(StatsReport::in);
            case "GROUP_GET_NUMS", "GROUP_GET_SIZE" -> outTo(key);
            default -> throw ErrorCode.UNSUPPORTED.exception("Sluice does not count " + Text.quote(name) + ".");
        };
        return flow.map(counted -> Responses.json(
                head,
                name.endsWith("_SIZE")
                        ? Rates.of(counted.bytes(), counted.bytesPerSecond())
                        : Rates.of(counted.messages(), counted.messagesPerSecond())));
    }

    private Future<Flow> outTo(String key) {
        int at = key.indexOf('@');
        String name = key.substring(at + 1);
        Group group = caller.principal().catalog().findGroup(name);
        if (at < 0 || group == null) {
            throw Existing.noSuchGroup(name);
        }
        return statsOf(key.substring(0, at)).map(here -> here.outTo(group.id()));
    }

    private Future<StatsReport> statsOf(String topic) {
        return stats.on(broker, List.of(topics.get(topic).id()));
    }

    private Status table(BrokerSummary status, long logStartMs) {
        BrokerStatusActivity activity = status.activity();
        Map<String, String> table = idle(version);
        table.put("brokerActive", Boolean.toString(status.isActive()));
        table.put("bootTimestamp", Long.toString(activity.startedAtMs()));
        table.put("connections", Long.toString(activity.connections()));
        table.put("putTps", threeRates(activity.in()));
        table.put("getTransferredTps", threeRates(activity.out()));
        table.put("getTransferedTps", threeRates(activity.out())); // as 4.x spells it
        table.put("msgPutTotalTodayNow", Long.toString(activity.in().messages()));
        table.put("msgGetTotalTodayNow", Long.toString(activity.out().messages()));
        table.put("putMessageSizeTotal", Long.toString(activity.in().bytes()));
        table.put("timerCongestNum", Long.toString(activity.pendingTimers()));
        table.put(
                "commitLogDiskRatio",
                Double.toString((double) status.logBytes() / Math.max(1, status.logBytes() + status.freeBytes())));
        table.put(
                "commitLogDirCapacity",
                "Log : %s, Free : %s.".formatted(Text.bytes(status.logBytes()), Text.bytes(status.freeBytes())));
        if (logStartMs > 0) {
            table.put("earliestMessageTimeStamp", Long.toString(logStartMs));
        }
        return new Status(table);
    }

    private static Map<String, String> idle(String version) {
        Map<String, String> table = new TreeMap<>();
        ALWAYS_ZERO.forEach(name -> table.put(name, "0"));
        TRAFFIC.forEach(name -> table.put(name, "0"));
        table.put("brokerVersionDesc", "Sluice-" + version);
        table.put("brokerVersion", Integer.toString(PROTOCOL_VERSION));
        table.put("brokerActive", "false");
        return table;
    }

    /** RocketMQ gives those of three periods. */
    private static String threeRates(Flow flow) {
        return String.join(" ", Collections.nCopies(3, String.format(Locale.ROOT, "%.2f", flow.messagesPerSecond())));
    }
}
