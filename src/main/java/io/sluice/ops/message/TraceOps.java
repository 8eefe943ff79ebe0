package io.sluice.ops.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.broker.find.Findings;
import io.sluice.broker.find.Lookup;
import io.sluice.broker.operate.BrokerCall;
import io.sluice.broker.operate.Brokers;
import io.sluice.broker.send.TraceAuthors;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.GroupTopics;
import io.sluice.catalog.Topic;
import io.sluice.catalog.command.Existing;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.model.Names;
import io.sluice.model.TagFilter;
import io.sluice.ops.common.Answers;
import io.sluice.ops.message.TraceSteps.Report;
import io.sluice.ops.view.BrokerError;
import io.sluice.ops.view.TraceView;
import io.sluice.ops.view.TraceView.Step;
import io.sluice.wire.TraceEntry;
import io.sluice.wire.TraceEntry.Field;
import io.sluice.wire.batch.SearchTerms;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Joins the clients' reports of a message with what its topic and its groups' dead letters show. */
public record TraceOps(CatalogStore catalog, Brokers brokers, Context context) {
    private static final int MAX_STEPS = 1000;
    private static final int MAX_TOPICS = 10;
    private static final int MAX_GROUPS = 100;

    /** For one topic on one broker. An answer has about 1 MiB. */
    private static final int MAX_ANSWERS = 8;

    private static final Comparator<Step> IN_ORDER = Comparator.comparing(Step::at)
            .thenComparingLong(step -> Objects.requireNonNullElse(step.attempt(), 0L))
            .thenComparing(Step::kind);

    /** Without a topic, it looks in those that the senders' reports name. */
    public Future<TraceView> trace(Lookup.By by, String text, @Nullable String topicName) {
        Topic topic = topicName == null ? null : Existing.topic(catalog.current(), topicName);
        return new Inquiry(catalog.current(), by, text, topic).run();
    }

    /** A search of one topic on one broker, and where its results go. */
    private record Scan<T>(
            String broker,
            long topicId,
            Search search,
            BiFunction<String, Findings.Found, Stream<T>> read,
            List<T> into) {
        List<T> itemsOf(Findings findings) {
            return findings.messages().stream()
                    .flatMap(found -> read.apply(broker, found))
                    .limit(MAX_STEPS + 1L)
                    .toList();
        }
    }

    /** It searches one topic at a time, which bounds the messages in memory. */
    private final class Inquiry {
        private final Catalog now;
        private final Lookup.By by;
        private final String text;
        private final @Nullable Topic named;
        private final List<Report> reports = new ArrayList<>();
        private final List<Step> held = new ArrayList<>();
        private final Map<String, BrokerError> unreachable = new TreeMap<>();
        private boolean partial;

        Inquiry(Catalog now, Lookup.By by, String text, @Nullable Topic named) {
            this.now = now;
            this.by = by;
            this.text = text;
            this.named = named;
        }

        Future<TraceView> run() {
            return search(now.findTopic(Names.TRACES), Lookup.By.KEY, (broker, found) -> reportsIn(found), reports)
                    .compose(done -> inTurn(topics(), MAX_TOPICS, this::searchTopic))
                    .map(done -> view());
        }

        private Stream<Report> reportsIn(Findings.Found found) {
            String user = found.message().attributes().properties().get(TraceAuthors.PROPERTY);
            return TraceEntry.parse(found.message().body().toString(UTF_8))
                    .filter(entry -> by == Lookup.By.ID
                            ? entry.text(Field.ID).equals(text)
                            : SearchTerms.hasKey(entry.text(Field.KEY), text))
                    .map(entry -> new Report(
                            entry, found.sender(), user, found.message().storeTimeMs()));
        }

        private Stream<Topic> topics() {
            return named != null
                    ? Stream.of(named)
                    : reports.stream()
                            .map(report -> report.entry().text(Field.TOPIC))
                            .distinct()
                            .flatMap(name -> Stream.ofNullable(now.findTopic(name)));
        }

        private Future<?> searchTopic(Topic topic) {

            return search(topic, by, (broker, found) -> TraceSteps.stored(topic, broker, found), held)
                    .compose(done -> inTurn(
                            now.readersOf(topic.id()),
                            MAX_GROUPS,
                            group -> search(
                                    GroupTopics.find(now, GroupTopics.DEAD_PREFIX + group.name()),
                                    by,
                                    (broker, found) ->
                                            TraceSteps.deadLettered(topic, group.name(), broker, found.message()),
                                    held)));
        }

        private <T> Future<?> inTurn(Stream<T> all, int limit, Function<T, Future<?>> job) {
            List<T> first = all.limit(limit + 1L).toList();
            partial |= first.size() > limit;
            Future<Void> done = Future.succeededFuture();
            for (T each : first.subList(0, Math.min(limit, first.size()))) {
                done = done.compose(before -> job.apply(each).mapEmpty());
            }
            return done;
        }

        /** A broker that has failed once is not waited for again. */
        private <T> Future<?> search(
                @Nullable Topic topic,
                Lookup.By way,
                BiFunction<String, Findings.Found, Stream<T>> read,
                List<T> into) {
            if (topic == null) {
                return Future.succeededFuture();
            }
            Search search = new Search(way, text, TagFilter.ALL, 0, Long.MAX_VALUE);
            List<String> names = topic.placement().keySet().stream()
                    .filter(name -> !unreachable.containsKey(name))
                    .toList();
            return Answers.gather(
                            names,
                            broker ->
                                    walk(new Scan<>(broker, topic.id(), search, read, into), way.start(), MAX_ANSWERS))
                    .andThen(done -> done.result().errors().forEach(error -> unreachable.put(error.broker(), error)));
        }

        private TraceView view() {
            List<Step> steps = Stream.concat(held.stream(), TraceSteps.reported(inTopic()))
                    .distinct()
                    .sorted(IN_ORDER)
                    .toList();
            return new TraceView(
                    steps.subList(Math.max(0, steps.size() - MAX_STEPS), steps.size()),
                    partial || steps.size() > MAX_STEPS,
                    List.copyOf(unreachable.values()));
        }

        /** A consumer's report names no topic, and one from RocketMQ's producer names it without its namespace. */
        private List<Report> inTopic() {
            if (named == null) {
                return reports;
            }
            Predicate<TraceEntry> namesIt = entry -> ("%" + named.name()).endsWith("%" + entry.text(Field.TOPIC));
            Set<String> ids = new HashSet<>();
            held.forEach(step -> ids.add(Objects.requireNonNullElse(step.messageId(), "")));
            reports.stream().map(Report::entry).filter(namesIt).forEach(entry -> ids.add(entry.text(Field.ID)));
            ids.remove("");
            return reports.stream()
                    .filter(report -> namesIt.test(report.entry())
                            || ids.contains(report.entry().text(Field.ID)))
                    .toList();
        }

        /** Goes newest first. Each answer is read on a worker, and its bodies are then let go. */
        private <T> Future<Boolean> walk(Scan<T> scan, long position, int answersLeft) {
            return brokers.call(scan.broker, BrokerCall.FIND, scan.search.on(scan.topicId, position, MAX_STEPS, 0))
                    .compose(findings -> context.executeBlocking(() -> scan.itemsOf(findings), false)
                            .compose(items -> {
                                scan.into.addAll(items);
                                boolean goesOn = findings.more() && answersLeft > 1 && scan.into.size() <= MAX_STEPS;
                                partial |= findings.more() && !goesOn;
                                return goesOn
                                        ? walk(scan, findings.position(), answersLeft - 1)
                                        : Future.succeededFuture(true);
                            }));
        }
    }
}
