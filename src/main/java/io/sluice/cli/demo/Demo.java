package io.sluice.cli.demo;

import io.sluice.cli.call.AdminOptions;
import io.sluice.cli.table.TopicTables;
import io.sluice.cli.terminal.CommandFailure;
import io.sluice.cli.terminal.Exit;
import io.sluice.cli.terminal.Output;
import io.sluice.cli.terminal.StopSignal;
import io.sluice.cli.terminal.Table;
import io.sluice.client.BlockingReceiver;
import io.sluice.client.Delivery;
import io.sluice.client.SluiceClient;
import io.sluice.model.Message;
import io.sluice.model.Receipt;
import io.sluice.model.TopicRoute;
import io.sluice.node.SluiceNode;
import io.sluice.ops.view.RouteView;
import io.sluice.wire.server.Ports;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "demo", description = "Start a node, send, show the route, consume and clean up.")
public final class Demo implements Callable<Integer> {
    private static final String TOPIC = "orders";
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Output out = new Output();

    @Option(
            names = "--cluster",
            description = "Start three nodes instead. Without --serve, kill and wipe one while messages flow.")
    boolean cluster;

    @Option(names = "--serve", description = "Keep running with sample traffic, to look at in the console.")
    boolean serve;

    @Option(
            names = "--port",
            paramLabel = "PORT",
            description = "With --serve, the console's. Default: 8080. 0 picks a free one.")
    @Nullable
    Integer port;

    @Override
    public Integer call() {
        CommandFailure.checkUsage(serve || port == null, "--port goes with --serve.");
        if (serve) {
            int adminPort = Objects.requireNonNullElse(port, AdminOptions.DEFAULT_PORT);
            CommandFailure.checkUsage(adminPort >= 0 && adminPort <= 0xFFFF, "--port must be from 0 to 65535.");
            return StopSignal.during(PATIENCE, stop -> {
                Ports.checkFree(ServedDemo.HOST, adminPort, "--port");
                ServedDemo demo = new ServedDemo(adminPort, stop);
                return cluster ? demo.onThreeNodes() : demo.onOneNode();
            });
        }
        if (cluster) {
            return StopSignal.during(PATIENCE, ClusterDemo::run);
        }
        return StopSignal.during(PATIENCE, stop -> {
            try (SluiceNode scratch = SluiceNode.startTemporary();
                    SluiceClient client = SluiceClient.create(scratch.namesrvAddress())) {
                out.line("1. A node has started in this process, on free ports.");
                out.exhibit(
                        new Table().row("name server", scratch.namesrvAddress()).row("data", scratch.dataDirectory()));
                int sent = send(client);
                showRoute(client);
                consume(client, sent);
            }
            out.line("5. The node has stopped, and its data is deleted. To run one of your own:");
            out.exhibit(new Table()
                    .row("bin/sluice start")
                    .row("bin/sluice send orders hello")
                    .row("bin/sluice consume orders"));
            return Exit.OK;
        });
    }

    private int send(SluiceClient client) {
        out.line("2. Sending to '" + TOPIC + "', which does not exist yet. A key always picks the same queue.");
        List<Message> messages = List.of(
                order("o-17", "placed", "2 kettles"),
                order("o-18", "placed", "1 teapot"),
                order("o-17", "paid", "48.00 EUR"),
                order("o-18", "paid", "19.50 EUR"),
                order("o-17", "shipped", "by post"));
        Table table = new Table().row("KEY", "TAG", "QUEUE", "OFFSET");
        for (Message message : messages) {
            Receipt receipt = client.producer().sendAndAwait(message);
            table.row(String.valueOf(message.key()), String.valueOf(message.tag()), receipt.queue(), receipt.offset());
        }
        out.exhibit(table);
        return messages.size();
    }

    private void showRoute(SluiceClient client) {
        out.line("3. The first send created the topic from the template. The name server gives this route:");
        TopicRoute route = client.route(TOPIC).await().atMost(PATIENCE);
        out.exhibit(TopicTables.route(RouteView.of(route)));
    }

    private void consume(SluiceClient client, int count) {
        out.line("4. Consuming as the group 'billing'. Each key's messages come in the order they were sent.");
        Table table = new Table().row("KEY", "TAG", "BODY");
        try (BlockingReceiver receiver =
                client.consumer("billing").subscribe(TOPIC).openReceiver()) {
            for (int i = 0; i < count; i++) {
                Delivery delivery = receiver.receive(PATIENCE)
                        .orElseThrow(() -> new CommandFailure(Exit.FAILED, "A message that was sent did not arrive."));
                table.row(String.valueOf(delivery.key()), String.valueOf(delivery.tag()), delivery.bodyText());
                delivery.ack().await().indefinitely();
            }
        }
        out.exhibit(table);
    }

    private static Message order(String key, String tag, String body) {
        return Message.to(TOPIC).key(key).tag(tag).body(body);
    }
}
