package io.sluice.cli;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import io.sluice.cli.terminal.Exit;
import io.sluice.client.ClientOptions;
import io.sluice.client.SluiceClient;
import io.sluice.client.Verdict;
import io.sluice.model.Message;
import io.sluice.testing.Http;
import io.sluice.testing.Listing;
import io.sluice.testing.TestCluster;
import io.sluice.testing.TestNode;
import io.smallrye.mutiny.Uni;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The four nodes, topics, groups and files that the manual's commands speak of. */
final class ManualShop implements AutoCloseable {
    private final Path directory;
    private final HttpServer hooks;
    private final TestCluster cluster;
    private final Cli cli;
    private final Http http;

    ManualShop(Path directory) throws IOException {
        this.directory = directory;
        hooks = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        hooks.start();
        String[] settings = {
            "alertAllowedUrls=http://" + hooks() + "/alerts", "proxyAllowedUrls=http://" + hooks() + "/hooks"
        };
        cluster = TestCluster.start(directory, settings);
        cluster.add(3, settings);
        cli = Cli.to(cluster.node(1));
        http = cluster.http(1);
        try (TestNode alone = TestNode.start(directory.resolve("data"))) {
            Cli.to(alone).ok("message publish orders hello");
        }
        Files.writeString(directory.resolve("app.log"), "started\n");
        Files.writeString(directory.resolve("inventory.csv"), "Team,MQ topic\nshop,orders\n");
        Files.writeString(directory.resolve("topics.yaml"), "format: 1\ntopics: [{name: orders}]\n");
    }

    Cli cli() {
        return cli;
    }

    String namesrv() {
        return cluster.node(1).namesrvAddress();
    }

    /** Undoes what the last listing did, and makes what this one needs and does not make itself. */
    void prepareFor(Listing listing) {
        deleteAll("groups", "name", "");
        deleteAll("topics", "name", "?force=true");
        deleteAll("rules", "pattern", "");
        http.call("PATCH", "config", "{'set':{'autoCreateTopicEnable':'true'}}").expect(200);
        http.call("PATCH", "brokers/broker-c", "{'kind':'normal','mode':'read-write'}")
                .expect(200);

        String text = listing.text();
        if (!text.contains("create orders")) {
            String more = text.contains("broker-c") ? ",'broker-b','broker-c'" : "";
            http.post("topics", "{'name':'orders','queues':1,'brokers':['broker-a'" + more + "]}")
                    .expect(201);
            cluster.awaitRoute(1, "orders", more.isEmpty() ? new int[] {0} : new int[] {0, 1, 2});
            cli.ok("message publish orders 0 1 2 3 4 5 6 7 8 9 --key o-17 --tag paid --broker broker-a --queue 0");
        }
        if (!text.matches("(?s).*(create (orders|billing)|\"name\":\"billing).*")) {
            http.post("groups", "{'name':'billing'}").expect(201);
            http.call("PUT", "groups/billing/subscriptions/orders", "{'start':'earliest','retries':0}")
                    .expect(200);
        }
        if (text.contains("old-orders")) {
            cli.ok("topic create old-orders");
        }
        if (text.contains("refnds")) {
            cli.ok("request file refnds --owners payments --messages-per-day 9");
        }
    }

    /** Puts real addresses, ids and paths in the place of the manual's, in one pass: a real id may match a blank. */
    String fill(String command) {
        Map<String, Supplier<Object>> blanks = blanks();
        String anyBlank = blanks.keySet().stream()
                .sorted(Comparator.comparing(String::length).reversed())
                .map(Pattern::quote)
                .collect(Collectors.joining("|"));
        return Pattern.compile(anyBlank)
                .matcher(command)
                .replaceAll(found ->
                        Matcher.quoteReplacement(blanks.get(found.group()).get().toString()));
    }

    @Override
    public void close() {
        cluster.close();
        hooks.stop(0);
    }

    private Map<String, Supplier<Object>> blanks() {
        return Map.ofEntries(
                Map.entry("localhost:8080", cli::admin),
                Map.entry("127.0.0.1:9876", this::namesrv),
                Map.entry("127.0.0.1:9000", this::hooks),
                Map.entry("127.0.0.1:5721", () -> cluster.address(2)),
                Map.entry(
                        "/backups/monday /var/lib/sluice",
                        () -> directory.resolve("monday") + " " + directory.resolve("restored")),
                Map.entry("/backups/monday", () -> directory.resolve("monday")),
                Map.entry("/var/lib/sluice", () -> directory.resolve("data")),
                Map.entry("dump data", () -> "dump " + directory.resolve("data")),
                Map.entry("topics.yaml", () -> directory.resolve("topics.yaml")),
                Map.entry("inventory.csv", () -> directory.resolve("inventory.csv")),
                Map.entry("--offset 4711", () -> "--offset 0"),
                Map.entry("ID --broker NAME --due TIME", this::delayed),
                Map.entry("7F00000100002A9F0000000000001A2B", this::reported),
                Map.entry("RECEIPT...", this::receipt),
                Map.entry("\"broker-a:5f0c1d2e3a4b6978", () -> '"' + receipt()),
                Map.entry("broker-a:5f0c1d2e3a4b6978", this::transaction),
                Map.entry("MEMBER", this::member),
                Map.entry("broker-b:4", this::deadLetter),
                Map.entry(" broker-a:17", () -> " " + deadLetter()),
                Map.entry("5d0c61f2a9b3e874", () -> field("plan", "broker rebalance")));
    }

    private String hooks() {
        return "127.0.0.1:" + hooks.getAddress().getPort();
    }

    private String delayed() {
        JsonNode sent = json("message publish orders later --delay 1h");
        return "%s --broker %s --due %s"
                .formatted(Stream.of("messageId", "broker", "dueAt")
                        .map(name -> sent.findValue(name).asText())
                        .toArray());
    }

    private String receipt() {
        cli.ok("message publish orders more --broker broker-a --queue 0");
        return await().until(
                        () -> json("message receive billing orders --limit 1 --wait 5s")
                                .findValuesAsText("receipt"),
                        receipts -> !receipts.isEmpty())
                .get(0);
    }

    private String member() {
        cli.run("message receive billing orders --member m1");
        return "http@m1";
    }

    private String deadLetter() {
        List<String> before = json("group dead-letters list billing").findValuesAsText("id");
        cli.ok("message nack billing orders", receipt());
        List<String> after = json("group dead-letters list billing").findValuesAsText("id");
        return after.stream().filter(id -> !before.contains(id)).findFirst().orElseThrow();
    }

    private String reported() {
        try (SluiceClient client =
                SluiceClient.create(ClientOptions.of(namesrv()).traces(true))) {
            return client.producer().sendAndAwait(Message.to("orders")).messageId();
        }
    }

    private String transaction() {
        try (SluiceClient client = SluiceClient.create(namesrv())) {
            client.producer()
                    .transactions("checkout", check -> Uni.createFrom().item(Verdict.UNKNOWN))
                    .prepare(Message.to("orders").body("undecided"))
                    .await()
                    .atMost(TestCluster.PATIENCE);
        }
        return field("id", "transaction list");
    }

    private void deleteAll(String kind, String field, String query) {
        for (JsonNode item : http.get(kind).expect(200).json().get("items")) {
            String name = URLEncoder.encode(item.get(field).asText(), StandardCharsets.UTF_8);
            http.call("DELETE", kind + "/" + name + query, ""); // the node's own topics stay
        }
    }

    private String field(String name, String command) {
        return json(command).findValue(name).asText();
    }

    private JsonNode json(String command) {
        return cli.run(command, "--json").expect(Exit.OK).json();
    }
}
