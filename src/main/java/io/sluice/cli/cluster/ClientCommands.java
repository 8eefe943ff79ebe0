package io.sluice.cli.cluster;

import io.sluice.cli.call.AdminClient;
import io.sluice.cli.call.AdminOptions;
import io.sluice.cli.terminal.Columns;
import io.sluice.cli.terminal.Output;
import io.sluice.ops.view.BrokerError;
import io.sluice.ops.view.ClientView;
import io.sluice.ops.view.Paged;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "client", description = "List the clients that are connected to brokers.", footer = """

        Examples:
          sluice client list
          sluice client list --group billing --kind rocketmq\
        """)
public final class ClientCommands {
    @Command(
            name = "list",
            description = "List each connection to a broker.",
            footer = "%nExample:%n  sluice client list --broker broker-a --search 10.0.3.")
    void list(
            @Option(names = "--broker", paramLabel = "NAME", description = "Only on this broker.") @Nullable
                    String broker,
            @Option(names = "--kind", paramLabel = "KIND", description = "sluice, rocketmq, grpc or unknown.") @Nullable
                    String kind,
            @Option(names = "--group", paramLabel = "NAME", description = "Only its producers and consumers.") @Nullable
                    String group,
            @Option(names = "--search", paramLabel = "TEXT", description = "A part of the id or the address.") @Nullable
                    String text,
            @Mixin AdminOptions admin) {
        String path = AdminClient.with("/clients", "broker", broker);
        path = AdminClient.with(AdminClient.with(AdminClient.with(path, "kind", kind), "group", group), "q", text);
        List<ClientView.Listing> pages = admin.client().pages(path, Integer.MAX_VALUE, ClientView.Listing.class);
        List<BrokerError> unreachable = pages.stream()
                .flatMap(page -> page.unreachable().stream())
                .distinct()
                .toList();
        ClientView.Listing all = new ClientView.Listing(Paged.itemsOf(pages), null, unreachable);
        admin.print(all, out -> table(all, out));
    }

    private static void table(ClientView.Listing clients, Output out) {
        new Columns<>(clients.items())
                .add("BROKER", ClientView::broker)
                .add("KIND", ClientView::kind)
                .add("ID", ClientView::id)
                .add("ADDRESS", ClientView::address)
                .add("VERSION", ClientView::version)
                .add("LANGUAGE", ClientView::language)
                .add("PRODUCES", ClientView::producerGroups)
                .add("CONSUMES", ClientView::consumerGroups)
                .add("SINCE", client -> client.since().truncatedTo(ChronoUnit.SECONDS))
                .printTo(out);
        clients.unreachable().forEach(each -> out.line("Not shown: " + each.broker() + ". " + each.error()));
    }
}
