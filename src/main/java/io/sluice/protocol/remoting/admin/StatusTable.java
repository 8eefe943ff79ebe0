package io.sluice.protocol.remoting.admin;

import io.sluice.broker.api.DiskSpace;
import io.sluice.broker.api.RuntimeStats;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The body of {@code brokerStatus}. RocketMQ's exporter parses every one of these names, and gives up if one is
 * missing.
 */
record StatusTable(Map<String, String> table) {
    /** RocketMQ's number for 5.3.3, the newest whose requests are all known here. */
    private static final int PROTOCOL_VERSION = 479;

    /** Of thread pools, buffer pools, and indexes and timers that can fall behind the log. Sluice has none of those. */
    private static final List<String> ALWAYS_ZERO = List.of(
            "sendThreadPoolQueueSize",
            "sendThreadPoolQueueCapacity",
            "sendThreadPoolQueueHeadWaitTimeMills",
            "pullThreadPoolQueueSize",
            "pullThreadPoolQueueCapacity",
            "pullThreadPoolQueueHeadWaitTimeMills",
            "queryThreadPoolQueueSize",
            "queryThreadPoolQueueCapacity",
            "queryThreadPoolQueueHeadWaitTimeMills",
            "ackThreadPoolQueueSize",
            "ackThreadPoolQueueHeadWaitTimeMills",
            "pageCacheLockTimeMills",
            "remainTransientStoreBufferNumbs",
            "dispatchBehindBytes",
            "dispatchMaxBuffer",
            "startAcceptSendRequestTimeStamp",
            "timerReadBehind",
            "timerOffsetBehind");

    /** For the buckets of {@link RuntimeStats#SEND_BOUNDS_MS}. */
    private static final List<String> DURATIONS = List.of(
            "<=0ms",
            "0~10ms",
            "10~50ms",
            "50~100ms",
            "100~200ms",
            "200~500ms",
            "500ms~1s",
            "1~2s",
            "2~3s",
            "3~4s",
            "4~5s",
            "5~10s",
            "10s~");

    private static final double GIB = 1 << 30;

    /** {@code version} is Sluice's. */
    static StatusTable of(RuntimeStats stats, String version) {
        StatusTable status = new StatusTable(new TreeMap<>());
        ALWAYS_ZERO.forEach(name -> status.put(name, 0));
        Duration up = Duration.ofMillis(System.currentTimeMillis() - stats.startedAtMs());
        status.put("brokerVersionDesc", "Sluice-" + version);
        status.put("brokerVersion", PROTOCOL_VERSION);
        status.put("brokerActive", stats.active());
        status.put("bootTimestamp", stats.startedAtMs());
        status.put(
                "runtime",
                String.format(
                        Locale.ROOT,
                        "[ %d days, %d hours, %d minutes, %d seconds ]",
                        up.toDays(),
                        up.toHoursPart(),
                        up.toMinutesPart(),
                        up.toSecondsPart()));
        status.put("connections", stats.connections());
        status.put("timerCongestNum", stats.pendingTimers());
        status.putStorage(stats.log(), stats.disk());
        status.putSends(stats.in(), stats.sends());
        status.putReads(stats);
        return status;
    }

    private void putStorage(RuntimeStats.Log log, DiskSpace disk) {
        double used = 1 - (double) disk.freeBytes() / Math.max(1, disk.totalBytes());
        put("commitLogDiskRatio", String.format(Locale.ROOT, "%.4f", used));
        put("consumeQueueDiskRatio", String.format(Locale.ROOT, "%.4f", used)); // the indexes are beside the log
        put(
                "commitLogDirCapacity",
                String.format(
                        Locale.ROOT,
                        "Total : %.3f GiB, Free : %.3f GiB.",
                        disk.totalBytes() / GIB,
                        disk.freeBytes() / GIB));
        put("commitLogMinOffset", log.firstPosition());
        put("commitLogMaxOffset", log.endPosition());
        put("earliestMessageTimeStamp", log.startMs() > 0 ? log.startMs() : -1);
        put("remainHowManyDataToFlush", log.unsyncedBytes() + " B"); // the exporter ignores the unit
    }

    private void putSends(RuntimeStats.Count in, RuntimeStats.Sends sends) {
        putTotals("msgPutTotal", in);
        put("putTps", rates(in));
        put("putMessageTimesTotal", in.total());
        put("putMessageFailedTimes", sends.failed());
        put("putMessageSizeTotal", sends.bytes());
        put(
                "putMessageAverageSize",
                String.format(Locale.ROOT, "%.2f", (double) sends.bytes() / Math.max(1, in.total())));
        put("putMessageEntireTimeMax", sends.slowestMs());
        put("putLatency99", String.format(Locale.ROOT, "%.2f", sends.p99Ms()));
        put("putLatency999", String.format(Locale.ROOT, "%.2f", sends.p999Ms()));
        put(
                "putMessageDistributeTime",
                IntStream.range(0, DURATIONS.size())
                        .mapToObj(i -> "[" + DURATIONS.get(i) + "]:"
                                + sends.byDuration().get(i))
                        .collect(Collectors.joining(" ")));
    }

    private void putReads(RuntimeStats stats) {
        putTotals("msgGetTotal", stats.out());
        put("getTransferredTps", rates(stats.out()));
        put("getTransferedTps", rates(stats.out())); // as 4.x spells it
        put("getFoundTps", rates(stats.readsFound()));
        put("getMissTps", rates(stats.readsEmpty()));
        put("getTotalTps", rates(stats.readsFound(), stats.readsEmpty()));
        put("getMessageEntireTimeMax", stats.slowestReadMs());
    }

    private void putTotals(String prefix, RuntimeStats.Count count) {
        put(prefix + "TodayNow", count.total());
        put(prefix + "TodayMorning", count.atMidnight());
        put(prefix + "YesterdayMorning", count.atEarlierMidnight());
    }

    private void put(String name, Object value) {
        table.put(name, value.toString());
    }

    private static String rates(RuntimeStats.Count... summed) {
        return Stream.<ToDoubleFunction<RuntimeStats.Count>>of(
                        RuntimeStats.Count::over10s, RuntimeStats.Count::over1m, RuntimeStats.Count::over10m)
                .map(period -> String.format(
                        Locale.ROOT,
                        "%.2f",
                        Stream.of(summed).mapToDouble(period).sum()))
                .collect(Collectors.joining(" "));
    }
}
