package cluster;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.slf4j.LoggerFactory;

/**
 * Runs the cases that {@code bench/cluster} names. That script checks the arguments, and stops what is left running.
 */
public final class Main {
    private static final int FIRST_CASE = 5;

    private Main() {}

    /** The arguments are ROOT DIRECTORY PORT ROUNDS PEERS CASE... */
    public static void main(String[] args) {
        // The gRPC SDK's own copy of SLF4J would read this property too, and fail on it.
        LoggerFactory.getILoggerFactory();
        System.clearProperty("slf4j.provider");

        Site site = new Site(Path.of(args[0]), Path.of(args[1]), Integer.parseInt(args[2]));
        List<String> cases = List.of(args).subList(FIRST_CASE, args.length);
        Report report = new Report();
        int status;
        try {
            run(site, Integer.parseInt(args[3]), !args[4].isEmpty(), cases, report);
            status = report.allMet() ? 0 : 1;
        } catch (Exception e) {
            e.printStackTrace();
            status = 2;
        }
        report.print();
        System.exit(status);
    }

    private static void run(Site site, int rounds, boolean withPeer, List<String> cases, Report report)
            throws Exception {
        Future<?> peerFrozen =
                withPeer ? runPeer(site, rounds, cases, report) : CompletableFuture.completedFuture(null);
        for (String name : cases) {
            Report.progress(name + " on Sluice");
            try (Nodes nodes = Nodes.start(site, name)) {
                switch (name) {
                    case "first-send" -> FirstSend.onSluice(nodes, report);
                    case "route" -> RouteChange.run(nodes, report);
                    case "failure" -> Failure.onSluice(nodes, rounds, report);
                    case "restart" -> Restart.run(nodes, report);
                    case "rebalance" -> Rebalance.onSluice(nodes, rounds, report);
                    case "topics" -> ManyTopics.run(nodes, report);
                    case "replicas" -> Replication.run(nodes, rounds, report);
                    case "outage" -> Outage.run(nodes, report);
                    case "lists" -> Lists.run(nodes, report);
                    default -> throw new IllegalArgumentException("there is no case " + name);
                }
            }
        }
        peerFrozen.get();
    }

    /** Returns while its last broker is frozen. Only its idle name server runs then, so Sluice need not wait. */
    private static Future<?> runPeer(Site site, int rounds, List<String> cases, Report report) throws Exception {
        if (!cases.contains("first-send") && !cases.contains("failure") && !cases.contains("rebalance")) {
            return CompletableFuture.completedFuture(null);
        }
        Report.progress("starting RocketMQ");
        RocketMq peer = RocketMq.start(site);
        if (cases.contains("first-send")) {
            Report.progress("first-send on RocketMQ");
            FirstSend.onRocketMq(peer, report);
        }
        if (cases.contains("rebalance")) {
            Report.progress("rebalance on RocketMQ");
            Rebalance.onRocketMq(peer, rounds, report);
        }
        if (cases.contains("failure")) {
            Report.progress("failure on RocketMQ");
            return Failure.onRocketMq(peer, report);
        }
        peer.close();
        return CompletableFuture.completedFuture(null);
    }
}
