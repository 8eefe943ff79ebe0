package cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A Sluice cluster of three voters. Closing it kills them. */
record Nodes(List<NodeProcess> all) implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();

    static Nodes start(Site site, String name) throws Exception {
        Path directory = Files.createTempDirectory(site.directory(), name + "-");
        Nodes nodes = new Nodes(IntStream.range(0, Site.BROKERS.size())
                .mapToObj(index -> new NodeProcess(site, directory, index, Layout.ofCase(name)))
                .toList());
        for (NodeProcess node : nodes.all) {
            node.launch();
        }
        for (NodeProcess node : nodes.all) {
            node.awaitReady();
        }
        nodes.awaitWhole();
        return nodes;
    }

    /** Takes them in turn. */
    NodeProcess get(int number) {
        return all.get(number % all.size());
    }

    List<NodeProcess> without(NodeProcess absent) {
        return all.stream().filter(node -> node != absent).toList();
    }

    String nameServers() {
        return all.stream().map(NodeProcess::namesrv).collect(Collectors.joining(";"));
    }

    /** The catalog's leader, or else a follower. */
    NodeProcess pick(boolean leader) throws Exception {
        awaitWhole();
        String listing = get(0).call("GET", "nodes", "");
        String leading = JSON.readTree(listing).path("leader").asText();
        return all.stream()
                .filter(node -> node.clusterAddress().equals(leading) == leader)
                .findFirst()
                .orElseThrow();
    }

    /** Of the first broker. */
    NodeProcess master() throws IOException {
        String address = JSON.readTree(get(0).call("GET", "brokers/" + get(0).broker(), ""))
                .at("/replication/master")
                .asText();
        return all.stream()
                .filter(node -> node.clusterAddress().equals(address))
                .findFirst()
                .orElseThrow();
    }

    /** Also waits until all their replicas are in sync. */
    void awaitMastersOnOwnNodes() throws Exception {
        for (NodeProcess node : all) {
            Wait.until(node.broker() + " to be on its own node", Duration.ofMillis(250), () -> {
                try {
                    JsonNode broker = JSON.readTree(node.call("GET", "brokers/" + node.broker(), ""));
                    return broker.at("/replication/master").asText().equals(node.clusterAddress())
                            && node.inSync() == all.size();
                } catch (CompletionException notBackYet) {
                    return false;
                }
            });
        }
    }

    void awaitInSync(int replicas) throws Exception {
        Wait.until(replicas + " replicas in sync", () -> get(0).inSync() == replicas);
    }

    /** How often the others have dropped one another from their routes so far. The victim should give them no cause. */
    long dropsBeside(NodeProcess victim) throws IOException {
        List<NodeProcess> others = without(victim);
        return others.get(0).timesDropped(others.get(1).broker())
                + others.get(1).timesDropped(others.get(0).broker());
    }

    /** Waits until there is a leader, all three vote, and every node has every broker in its routes. */
    void awaitWhole() throws Exception {
        for (NodeProcess node : all) {
            Wait.until("a whole cluster", () -> {
                JsonNode members = JSON.readTree(node.call("GET", "nodes", ""));
                JsonNode route = JSON.readTree(node.call("GET", "topics/TBW102/route", ""));
                return !members.has("warning")
                        && !members.findValuesAsText("vote").contains("joining")
                        && route.findValues("address").size()
                                == all.stream()
                                        .map(NodeProcess::broker)
                                        .distinct()
                                        .count();
            });
        }
    }

    @Override
    public void close() {
        all.forEach(NodeProcess::kill);
    }
}
