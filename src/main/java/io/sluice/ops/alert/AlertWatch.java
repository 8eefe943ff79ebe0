package io.sluice.ops.alert;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.Topic;
import io.sluice.ops.common.Paging;
import io.sluice.ops.view.Alert;
import io.sluice.ops.view.Page;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Looks for alerts at an interval, and for the cheap ones also whenever they are listed. Every admin node does so for
 * itself, and one of them posts to the webhook. It belongs to one event loop.
 */
public final class AlertWatch {
    private static final Logger LOG = LoggerFactory.getLogger(AlertWatch.class);

    /** A null field matches everything. */
    public record Filter(
            boolean cleared,
            Alert.@Nullable Kind kind,
            @Nullable String broker,
            @Nullable String topic,
            @Nullable String group) {

        boolean admits(Alert alert) {
            return (kind == null || kind == alert.kind())
                    && (broker == null || broker.equals(alert.broker()))
                    && (topic == null || topic.equals(alert.topic()))
                    && (group == null || group.equals(alert.group()));
        }
    }

    private final AlertBoard board = new AlertBoard();
    private final AlertOps ops;
    private final Webhook webhook;
    private final BooleanSupplier isReady;
    private List<Alert> inTraffic = List.of();
    private Set<String> unreadBefore = Set.of();
    private Future<Void> sweeping = Future.succeededFuture();
    private Future<Void> looking = Future.succeededFuture();
    private @Nullable Future<Void> lookingNext;

    /** A node that is starting or stopping posts nothing, or it would report its own broker. */
    public AlertWatch(AlertOps ops, Webhook webhook, BooleanSupplier isReady) {
        this.ops = ops;
        this.webhook = webhook;
        this.isReady = isReady;
    }

    /** The timer goes with the verticle that calls this. A turn is left out while the last one lasts. */
    public void start(Vertx vertx, Duration interval) {
        vertx.setPeriodic(interval.toMillis(), due -> {
            if (sweeping.isComplete() && isReady.getAsBoolean()) {
                sweeping = sweep();
            }
        });
    }

    public Future<Page<Alert>> list(Filter filter, Paging paging) {
        return look().map(done -> paging.slice(
                (filter.cleared() ? board.cleared() : board.open()).stream().filter(filter::admits)));
    }

    public Future<Alert.Summary> summary() {
        return look().map(done -> new Alert.Summary(board.open().stream()
                .collect(Collectors.groupingBy(
                        alert -> List.of(alert.severity(), alert.kind()), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(alike -> new Alert.Fold(alike.get(0), alike.size()))
                .toList()));
    }

    private Future<Void> sweep() {
        return ops.findInTraffic()
                .compose(found -> {
                    inTraffic = withoutBriefAbsences(found);
                    return look();
                })
                .compose(looked -> isReady.getAsBoolean() ? webhook.flush(board.open()) : Future.succeededFuture())
                .onFailure(failure -> LOG.debug("Alerts could not be looked for", failure));
    }

    /** An application that restarts has no members for a moment, so a group must be seen so twice. */
    private List<Alert> withoutBriefAbsences(List<Alert> found) {
        Set<String> before = unreadBefore;
        unreadBefore =
                found.stream().filter(AlertWatch::isAbsence).map(Alert::group).collect(Collectors.toSet());
        return found.stream()
                .filter(alert -> !isAbsence(alert) || before.contains(alert.group()))
                .toList();
    }

    /** One look at a time, or an older one could finish last. All who ask during one share the next. */
    private Future<Void> look() {
        if (looking.isComplete()) {
            looking = ops.find().map(this::note);
            return looking;
        }
        if (lookingNext == null) {
            lookingNext = looking.transform(done -> {
                lookingNext = null;
                return look();
            });
        }
        return Objects.requireNonNull(lookingNext);
    }

    private @Nullable Void note(List<Alert> found) {
        Set<String> silent = found.stream()
                .filter(alert -> alert.kind() == Alert.Kind.BROKER_UNREACHABLE)
                .map(Alert::broker)
                .collect(Collectors.toSet());
        List<Alert> all = Stream.of(found, inTraffic, webhook.alerts())
                .flatMap(List::stream)
                .map(alert -> alert.lacking(notCounted(silent, alert)))
                .toList();
        List<Alert> news = board.update(all, alert -> dependsOn(silent, alert));
        news.forEach(
                alert -> LOG.info("Alert {}: {}", alert.clearedAt() == null ? "raised" : "cleared", alert.message()));
        webhook.add(news);
        return null;
    }

    /** The silent brokers that have a share of the alert's figure. */
    private List<String> notCounted(Set<String> silent, Alert alert) {
        boolean isSum = alert.count() != null && alert.broker() == null;
        return silent.stream()
                .filter(broker -> isSum && dependsOn(Set.of(broker), alert))
                .sorted()
                .toList();
    }

    /** A broker that does not answer has not said that its alerts are over. */
    private boolean dependsOn(Set<String> silent, Alert alert) {
        if (silent.isEmpty() || alert.kind() == Alert.Kind.WILD_TOPIC) {
            return false;
        }
        Catalog now = ops.catalog().current();
        if (alert.group() != null && now.findGroup(alert.group()) == null) {
            return false;
        }
        if (alert.topic() != null) {
            Topic topic = now.findTopic(alert.topic());
            return topic != null
                    && !Collections.disjoint(silent, topic.placement().keySet());
        }
        return alert.group() != null || (alert.broker() != null && silent.contains(alert.broker()));
    }

    private static boolean isAbsence(Alert alert) {
        return alert.kind() == Alert.Kind.NO_CONSUMERS;
    }
}
