package io.sluice.cli.migrate;

import io.sluice.admin.body.NewTopic;
import io.sluice.admin.body.TemplateChange;
import io.sluice.admin.body.TopicChange;
import io.sluice.admin.body.TopicShare;
import io.sluice.catalog.common.Patch;
import io.sluice.catalog.common.Profile;
import io.sluice.catalog.common.TopicSettings;
import io.sluice.cli.call.AdminClient;
import io.sluice.cli.terminal.CommandFailure;
import io.sluice.cli.terminal.Exit;
import io.sluice.cli.terminal.Output;
import io.sluice.cli.terminal.Terminal;
import io.sluice.model.Address;
import io.sluice.model.Queues;
import io.sluice.model.SluiceException;
import io.sluice.ops.view.RouteView;
import io.sluice.protocol.remoting.remote.Omission;
import io.sluice.protocol.remoting.remote.QueueCopy;
import io.sluice.protocol.remoting.remote.RemoteQueue;
import io.sluice.protocol.remoting.remote.Remotes;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Carries out a plan. Every step can be cut short and done again, and one that fails does not stop the others. */
final class ImportRun {
    static final String REASON = "Imported from RocketMQ";

    private static final int THREADS = 8;
    private static final long REPORT_EVERY_MS = 1000;

    private record Relabelling(Map<String, String> labels, String reason) {}

    private record Job(String topic, RouteView route, ImportPlan.Queue queue) {}

    private final ImportPlan plan;
    private final AdminClient sluice;
    private final Supplier<Remotes> connections;
    private final Queue<Job> jobs = new ConcurrentLinkedQueue<>();
    private final Queue<String> failures = new ConcurrentLinkedQueue<>();
    private final Queue<Omission> omissions = new ConcurrentLinkedQueue<>();
    private final AtomicLong copied = new AtomicLong();
    private final AtomicLong moved = new AtomicLong();

    ImportRun(ImportPlan plan, AdminClient sluice, Supplier<Remotes> connections) {
        this.connections = connections;
        this.plan = plan;
        this.sluice = sluice;
    }

    List<String> failures() {
        return List.copyOf(failures);
    }

    /** What was gone from RocketMQ by the time that the copy came to it. */
    List<Omission> omissions() {
        return List.copyOf(omissions);
    }

    void run(Output out) throws InterruptedException {
        plan.groups().forEach(group -> attempt(group.name(), () -> sluice.call("POST", "/groups", group, null)));
        plan.topics().forEach(topic -> attempt(topic.name(), () -> prepare(topic)));
        ExecutorService threads = Executors.newFixedThreadPool(THREADS);
        List<CompletableFuture<Void>> workers = Stream.generate(() -> CompletableFuture.runAsync(this::work, threads))
                .limit(THREADS)
                .toList();
        threads.shutdown();
        long total = plan.toCopy();
        PrintStream progress = Terminal.current().err();
        while (!threads.awaitTermination(REPORT_EVERY_MS, TimeUnit.MILLISECONDS)) {
            progress.println("Copied %s of %s messages.".formatted(copied.get(), Math.max(total, copied.get())));
        }
        workers.forEach(CompletableFuture::join);
        out.line("Copied %s messages, and moved %s positions.".formatted(copied.get(), moved.get()));
    }

    private void prepare(ImportPlan.Topic topic) {
        String path = AdminClient.path("topic", topic.name());
        boolean exists = !topic.placed().isEmpty();
        if (exists && !topic.neededLabels().equals(topic.labels())) {
            sluice.call("PATCH", path, new Relabelling(topic.neededLabels(), REASON), null);
        }
        for (String broker : topic.needed().keySet()) {
            Queues share = topic.share(broker);
            Integer placed = topic.placed().get(broker);
            if (!exists) {
                sluice.call("POST", "/topics", newTopic(topic, broker), null);
                exists = true;
            } else if (placed == null || placed != share.count()) {
                Integer perm = placed == null ? share.permission().bits() : null;
                TopicShare grown = new TopicShare(null, share.readQueues(), share.writeQueues(), perm, REASON);
                sluice.call("PUT", path + AdminClient.path("broker", broker), grown, null);
            }
        }
        RouteView route = sluice.get(path + "/route", RouteView.class);
        topic.queues().forEach(queue -> jobs.add(new Job(topic.name(), route, queue)));
    }

    private static NewTopic newTopic(ImportPlan.Topic topic, String broker) {
        Queues share = topic.share(broker);
        int perm = share.permission().bits();
        Patch<TopicSettings> settings = TopicSettings.UNCHANGED
                .set(Profile.LABELS, topic.neededLabels())
                .set(Profile.MESSAGE_TYPE, topic.messageType());
        TemplateChange values =
                new TemplateChange(null, share.readQueues(), share.writeQueues(), perm, settings, REASON);
        return new NewTopic(topic.name(), new TopicChange(values, List.of(broker), null, null, null));
    }

    private void work() {
        try (Remotes remotes = connections.get()) {
            for (Job next = jobs.poll(); next != null; next = jobs.poll()) {
                Job job = next;
                attempt(job.topic() + ", " + job.queue(), () -> copy(job, remotes));
            }
        }
    }

    /** A group's first position also subscribes it to the topic. */
    private void copy(Job job, Remotes remotes) {
        ImportPlan.Queue queue = job.queue();
        RemoteQueue from = new RemoteQueue(remotes.source(queue.source().address()), job.topic(), queue.sourceQueue());
        RemoteQueue to =
                new RemoteQueue(remotes.target(addressOf(queue.broker(), job.route())), job.topic(), queue.queue());
        QueueCopy copy = new QueueCopy(from, to, job.route().id(), queue.held(), copied::addAndGet);
        long end = copy.run(queue.wanted());
        if (copy.missed() > 0) {
            omissions.add(new Omission(
                    Omission.Kind.EXPIRED,
                    "RocketMQ no longer has %s messages of %s, in %s.".formatted(copy.missed(), job.topic(), queue)));
        }
        queue.positions()
                .forEach((group, offset) -> attempt(job.topic() + ", group " + group, () -> {
                    if (to.advance(group, Math.min(end, Math.max(offset, queue.first())))) {
                        moved.incrementAndGet();
                    }
                }));
    }

    private static Address addressOf(String broker, RouteView route) {
        return route.brokers().stream()
                .filter(entry -> entry.broker().equals(broker))
                .flatMap(entry -> Stream.ofNullable(entry.address()))
                .map(Address::parse)
                .findAny()
                .orElseThrow(() -> new CommandFailure(Exit.UNREACHABLE, "Sluice's broker " + broker + " is offline."));
    }

    private void attempt(String what, Runnable step) {
        try {
            step.run();
        } catch (CommandFailure | SluiceException failure) {
            failures.add(what + ": " + failure.getMessage());
        }
    }
}
