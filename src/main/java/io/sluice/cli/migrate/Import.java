package io.sluice.cli.migrate;

import io.sluice.cli.call.AdminClient;
import io.sluice.cli.call.AdminOptions;
import io.sluice.cli.call.Credentials;
import io.sluice.cli.call.CredentialsOption;
import io.sluice.cli.terminal.CommandFailure;
import io.sluice.cli.terminal.Exit;
import io.sluice.cli.terminal.Output;
import io.sluice.cli.terminal.Terminal;
import io.sluice.client.internal.net.Security;
import io.sluice.model.Address;
import io.sluice.model.SluiceException;
import io.sluice.model.Text;
import io.sluice.ops.view.TopicView;
import io.sluice.protocol.remoting.remote.Inventory;
import io.sluice.protocol.remoting.remote.Omission;
import io.sluice.protocol.remoting.remote.Remotes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "import",
        description = "Copy topics, groups, messages and positions from a running RocketMQ. Run it again to go on.",
        sortOptions = false,
        footer = """

                Examples:
                  sluice import --from 127.0.0.1:19876 --dry-run
                  sluice import --from 127.0.0.1:19876 --topics orders,payments\
                """)
public final class Import implements Callable<Integer> {
    @Option(
            names = "--from",
            required = true,
            paramLabel = "NAMESRV",
            description = "RocketMQ's name servers, separated by semicolons.")
    String from = "";

    @Option(names = "--cluster", paramLabel = "NAME", description = "Only this cluster of RocketMQ's.")
    @Nullable
    String cluster;

    @Option(names = "--topics", split = ",", paramLabel = "TOPIC", description = "Only these, and their groups.")
    List<String> topics = new ArrayList<>();

    @Option(
            names = "--brokers",
            split = ",",
            paramLabel = "NAME",
            description = "RocketMQ's brokers, which must all be up. Default: those of earlier imports.")
    List<String> brokers = new ArrayList<>();

    @Option(
            names = "--leave",
            split = ",",
            paramLabel = "KIND",
            description = "What may stay behind without failing the import: ${COMPLETION-CANDIDATES}.")
    List<Omission.Kind> leave = new ArrayList<>();

    @Option(names = "--dry-run", description = "Say what would be copied, and change nothing.")
    boolean dryRun;

    @Option(names = "--admin", paramLabel = "HOST:PORT", description = "Sluice's HTTP API. Default: ${DEFAULT-VALUE}.")
    Address admin = new Address("127.0.0.1", AdminOptions.DEFAULT_PORT);

    @Mixin
    CredentialsOption credentials = new CredentialsOption();

    @Option(names = "--from-credentials", paramLabel = "FILE", description = "The same for RocketMQ.")
    @Nullable
    String fromCredentials;

    @Override
    public Integer call() throws InterruptedException {
        Credentials own = credentials.read();
        Security theirs = fromCredentials == null
                ? Security.NONE
                : Credentials.read(fromCredentials).toSecurity();
        Security ours = own.toSecurity();
        Supplier<Remotes> connections = () -> new Remotes(theirs, ours);
        AdminClient sluice = new AdminClient(admin, own);
        ImportPlan plan;
        List<Inventory> sources;
        try (Remotes remotes = connections.get()) {
            sources = sources(remotes, sluice);
            plan = new ImportPlanner(sources, sluice, remotes).plan(topics);
        }
        List<String> failures = new ArrayList<>(plan.refusals());
        List<Omission> omissions = new ArrayList<>(plan.omissions());
        try (Output out = new Output()) {
            out.line(
                    sources.stream().map(Inventory::broker).collect(Collectors.joining(", ", "From RocketMQ's ", ".")));
            plan.printTo(out);
            out.flush();
            if (dryRun) {
                out.line("This would copy %s messages. Nothing was changed.".formatted(plan.toCopy()));
            } else {
                ImportRun run = new ImportRun(plan, sluice, connections);
                run.run(out);
                failures.addAll(run.failures());
                omissions.addAll(run.omissions());
            }
        }
        omissions.forEach(omission -> Terminal.warn("Not copied (" + omission.kind() + "): " + omission.sentence()));
        failures.forEach(Terminal::warn);
        if (!failures.isEmpty()) {
            throw new CommandFailure(
                    Exit.FAILED,
                    "The import is incomplete (failures: %s). Another run goes on from here."
                            .formatted(failures.size()));
        }
        checkAllAreLeftOnPurpose(omissions);
        return Exit.OK;
    }

    private void checkAllAreLeftOnPurpose(List<Omission> omissions) {
        String kinds = omissions.stream()
                .map(Omission::kind)
                .filter(kind -> !leave.contains(kind))
                .distinct()
                .map(Omission.Kind::toString)
                .collect(Collectors.joining(","));
        if (!kinds.isEmpty()) {
            throw new CommandFailure(
                    Exit.FAILED,
                    "The import is incomplete. Run it again when RocketMQ has finished with those, or give --leave %s."
                            .formatted(kinds));
        }
    }

    private List<Inventory> sources(Remotes remotes, AdminClient sluice) {
        Map<String, Inventory.Listed> listed = listed(remotes);
        Set<String> missing = new TreeSet<>(brokers.isEmpty() ? importedBefore(sluice) : brokers);
        missing.removeAll(listed.keySet());
        List<Inventory> sources = Inventory.ofAll(remotes, listed, cluster);
        if (sources.isEmpty()) {
            throw new CommandFailure(
                    Exit.NOT_FOUND,
                    "%s knows no broker%s. Is it a name server?"
                            .formatted(from, cluster == null ? "" : " in " + Text.quote(cluster)));
        }
        // Going on without one would also put the others' queues in the wrong places.
        if (!missing.isEmpty()) {
            throw new CommandFailure(Exit.FAILED, """
                    Nothing was imported: %s does not list RocketMQ's %s. Start what is down. If it is gone for good, \
                    name the others with --brokers.\
                    """.formatted(from, String.join(", ", missing)));
        }
        return sources;
    }

    private Set<String> importedBefore(AdminClient sluice) {
        return sluice.all("/topics", TopicView.class).stream()
                .filter(topic -> topics.isEmpty() || topics.contains(topic.name()))
                .flatMap(topic ->
                        SourceLabels.brokersIn(topic.settings().profile().labels()).stream())
                .collect(Collectors.toSet());
    }

    /** By any name server that answers, since one that has just started knows only some of the brokers. */
    private Map<String, Inventory.Listed> listed(Remotes remotes) {
        Map<String, Inventory.Listed> listed = new HashMap<>();
        SluiceException failure = null;
        for (Address nameServer : Address.parseList(from)) {
            try {
                Inventory.listedBy(remotes.source(nameServer)).forEach(listed::putIfAbsent);
            } catch (SluiceException e) {
                failure = e;
            }
        }
        if (listed.isEmpty() && failure != null) {
            throw failure;
        }
        return listed;
    }
}
