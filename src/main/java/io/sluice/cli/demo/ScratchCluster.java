package io.sluice.cli.demo;

import io.sluice.cli.start.Server;
import io.sluice.cli.terminal.CommandFailure;
import io.sluice.cli.terminal.Exit;
import io.sluice.cluster.ClusterPorts;
import io.sluice.model.Address;
import io.sluice.node.internal.Scratch;
import io.sluice.thread.Threads;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Three nodes, each a child process on free loopback ports. Closing kills them, and deletes their data. */
final class ScratchCluster implements AutoCloseable {
    static final List<String> BROKERS = List.of("broker-a", "broker-b", "broker-c");

    private static final String HOST = "127.0.0.1";

    private record Ports(Address cluster, Address namesrv) {}

    private final Map<String, Ports> ports = new TreeMap<>();
    private final Map<String, Process> processes = new HashMap<>();
    private final Path directory;
    private final Address admin;
    private final Map<String, String> more;

    ScratchCluster() throws IOException {
        this(0, Map.of());
    }

    /** Starts nothing yet. The first node gets the {@code adminPort}, and all get the other settings. */
    ScratchCluster(int adminPort, Map<String, String> more) throws IOException {
        this.admin = adminPort == 0 ? freeAddress() : new Address(HOST, adminPort);
        this.more = more;
        for (String broker : BROKERS) {
            // The name server's port is fixed too, so that clients find it again after a restart.
            ports.put(broker, new Ports(freeAddress(), freeAddress()));
        }
        directory = Files.createTempDirectory("sluice-");
    }

    void start(String broker) throws IOException {
        List<String> command = new ArrayList<>(javaCommand());
        command.addAll(List.of(
                "brokerName=" + broker,
                "storePathRootDir=" + directory.resolve(broker),
                "clusterMembers=" + join(Ports::cluster, ","),
                "clusterPort=" + portsOf(broker).cluster().port(),
                "namesrvPort=" + portsOf(broker).namesrv().port(),
                "listenPort=0",
                "adminPort=" + (broker.equals(BROKERS.get(0)) ? admin.port() : 0),
                "diskReserveBytes=16MiB"));
        more.forEach((name, value) -> command.add(name + "=" + value));
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log(broker).toFile());
        builder.environment().keySet().removeIf(name -> name.startsWith("SLUICE_"));
        processes.put(broker, builder.start());
    }

    /** Asks every node, so that one which has ended is noticed while the others wait for it. */
    boolean isReady() {
        return BROKERS.stream().filter(this::isReady).count() == BROKERS.size();
    }

    /** Throws if the node has ended by itself. */
    boolean isReady(String broker) {
        boolean alive = process(broker).isAlive();
        List<String> lines = readLog(broker).lines().toList();
        if (!alive) {
            String last = lines.isEmpty() ? "" : " " + lines.get(lines.size() - 1);
            throw new CommandFailure(Exit.FAILED, "The node of " + broker + " has ended." + last);
        }
        return lines.contains(Server.READY);
    }

    void kill(String broker) {
        process(broker).destroyForcibly().onExit().join();
    }

    /** Deletes the data directory of a node that has been killed. */
    void wipe(String broker) {
        Scratch.delete(directory.resolve(broker));
    }

    /** Of its {@code clusterPort}, by which the HTTP API names a node. */
    String address(String broker) {
        return portsOf(broker).cluster().toString();
    }

    long pid(String broker) {
        return process(broker).pid();
    }

    Address namesrv(String broker) {
        return portsOf(broker).namesrv();
    }

    Address admin() {
        return admin;
    }

    String nameServers() {
        return join(Ports::namesrv, ";");
    }

    @Override
    public void close() {
        processes.keySet().forEach(this::kill);
        Scratch.delete(directory);
    }

    /** With this JVM's own flags, which the launcher chose for a quick start. */
    private static List<String> javaCommand() {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(flag -> flag.startsWith("-X"))
                .forEach(command::add);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), Child.class.getName()));
        return command;
    }

    private static Address freeAddress() throws IOException {
        return new Address(HOST, ClusterPorts.pickFree(HOST));
    }

    private String join(Function<Ports, Address> which, String separator) {
        return ports.values().stream().map(which).map(Address::toString).collect(Collectors.joining(separator));
    }

    private Ports portsOf(String broker) {
        return Objects.requireNonNull(ports.get(broker));
    }

    private Process process(String broker) {
        return Objects.requireNonNull(processes.get(broker));
    }

    private Path log(String broker) {
        return directory.resolve(broker + ".log");
    }

    private String readLog(String broker) {
        try {
            return new String(Files.readAllBytes(log(broker)), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** {@code sluice start}, but it ends with its parent, however that dies: its input is then closed. */
    static final class Child {
        private Child() {}

        public static void main(String[] arguments) {
            Server.prepareProcess();
            Threads.daemon("sluice-parent", Child::haltWithParent).start();
            System.exit(Server.run(List.of(arguments)));
        }

        private static void haltWithParent() {
            try {
                System.in.transferTo(OutputStream.nullOutputStream());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            } finally {
                Runtime.getRuntime().halt(Exit.FAILED);
            }
        }
    }
}
