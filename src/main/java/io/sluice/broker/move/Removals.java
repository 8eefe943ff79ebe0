package io.sluice.broker.move;

import io.sluice.broker.config.BrokerOptions;
import io.sluice.broker.topic.OpenTopic;
import io.sluice.broker.topic.OpenTopics;
import io.sluice.broker.write.LogPorts;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Group;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.Shrink;
import io.sluice.catalog.command.FinishShrink;
import io.sluice.catalog.journal.CatalogStore;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Takes each shrink on this broker through its steps: the grace, in which RocketMQ clients still write to queues that
 * the routes no longer offer; a barrier, after which their ends cannot move; the wait for their readers; and the
 * command that removes them. None of it is stored, so after a restart a shrink begins again with its grace.
 */
public final class Removals implements OpenTopics.Listener {
    private static final long BARRIER_WITHIN_SECONDS = 30;

    /** One shrink, from when this broker heard of it. */
    private static final class Removal {
        final Shrink shrink;
        final long heardAtNanos = System.nanoTime();

        /** Whether the barrier has passed. */
        volatile boolean sealed;

        Removal(Shrink shrink) {
            this.shrink = shrink;
        }
    }

    private final BrokerOptions options;
    private final CatalogStore catalog;
    private final OpenTopics topics;
    private final LogPorts ports;
    private final Backlogs backlogs;
    private final Map<Long, Removal> byTopic = new ConcurrentHashMap<>();

    public Removals(BrokerOptions options, CatalogStore catalog, OpenTopics topics, LogPorts ports, Backlogs backlogs) {
        this.options = options;
        this.catalog = catalog;
        this.topics = topics;
        this.ports = ports;
        this.backlogs = backlogs;
    }

    @Override
    public void onOpen(OpenTopic topic) {
        Shrink shrink = topic.shrink();
        if (shrink == null) {
            byTopic.remove(topic.id());
        } else {
            byTopic.merge(topic.id(), new Removal(shrink), (was, next) -> was.shrink.equals(shrink) ? was : next);
        }
    }

    @Override
    public void onClose(OpenTopic topic) {
        byTopic.remove(topic.id());
    }

    /** Takes every step that is due. It blocks, and is for one thread. */
    public void advance() throws InterruptedException, ExecutionException, TimeoutException {
        sealThoseDue();
        for (Map.Entry<Long, Removal> entry : byTopic.entrySet()) {
            // After a failed sync, messages that the state does not show may still come back at the next start.
            if (entry.getValue().sealed && backlogs.store().stoppedBy() == null) {
                finishIfRead(entry.getKey(), entry.getValue().shrink);
            }
        }
    }

    /** If the topic has no shrink here, this broker's catalog is a step ahead of the caller's, or behind it. */
    public RemovalStatus status(OpenTopic topic) {
        Removal removal = byTopic.get(topic.id());
        if (removal == null) {
            return new RemovalStatus(RemovalStatus.Wait.CATALOG, 0, 0, List.of(), 0, 0, 0);
        }
        boolean sealed = removal.sealed;
        Backlogs.Backlog backlog = backlogs.of(topic, removal.shrink);
        Catalog now = catalog.current();
        List<RemovalStatus.Unread> behind = backlog.unreadByGroup().entrySet().stream()
                .map(entry -> new RemovalStatus.Unread(nameOf(now, entry.getKey()), entry.getValue()))
                .sorted(Comparator.comparingLong(RemovalStatus.Unread::messages)
                        .reversed()
                        .thenComparing(RemovalStatus.Unread::group))
                .limit(RemovalStatus.MAX_GROUPS_SHOWN)
                .toList();
        return new RemovalStatus(
                sealed ? waitOf(backlog) : RemovalStatus.Wait.GRACE,
                sealed ? 0 : graceLeftMs(removal),
                backlog.messages(),
                behind,
                backlog.unreadByGroup().size(),
                backlog.timers(),
                backlog.deadLetters());
    }

    private void sealThoseDue() throws InterruptedException, ExecutionException, TimeoutException {
        List<Removal> due = new ArrayList<>();
        byTopic.forEach((topicId, removal) -> {
            if (!removal.sealed && graceLeftMs(removal) == 0) {
                topics.endGrace(topicId, removal.shrink);
                due.add(removal);
            }
        });
        if (!due.isEmpty()) {
            ports.barrier().get(BARRIER_WITHIN_SECONDS, TimeUnit.SECONDS);
            // Timers that were aimed at a queue before its shrink must land. Later ones go to another.
            backlogs.store().awaitFiring();
            due.forEach(removal -> removal.sealed = true);
        }
    }

    private void finishIfRead(long topicId, Shrink shrink) throws InterruptedException, ExecutionException {
        long seenIndex = catalog.current().index();
        OpenTopic topic = topics.find(topicId);
        if (topic != null
                && shrink.equals(topic.shrink())
                && backlogs.of(topic, shrink).isRead()) {
            RequestContext cause = RequestContext.now(options.name(), "");
            catalog.submit(new FinishShrink(topic.name(), options.name(), shrink.index(), seenIndex, cause))
                    .get();
        }
    }

    private long graceLeftMs(Removal removal) {
        long elapsedMs = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - removal.heardAtNanos);
        return Math.max(0, options.writeGrace().get().toMillis() - elapsedMs);
    }

    private static RemovalStatus.Wait waitOf(Backlogs.Backlog backlog) {
        if (backlog.isRead()) {
            return RemovalStatus.Wait.CATALOG;
        }
        if (backlog.timers() > 0 && backlog.unreadByGroup().isEmpty()) {
            return RemovalStatus.Wait.TIMERS;
        }
        if (backlog.deadLetters() > 0 && backlog.unreadByGroup().isEmpty()) {
            return RemovalStatus.Wait.DEAD_LETTERS;
        }
        if (backlog.isKept() && backlog.unreadByGroup().isEmpty()) {
            return RemovalStatus.Wait.RETENTION;
        }
        return backlog.hasReaders() ? RemovalStatus.Wait.READERS : RemovalStatus.Wait.FIRST_READER;
    }

    private static String nameOf(Catalog catalog, long groupId) {
        Group group = catalog.findGroup(groupId);
        return group == null ? "#" + groupId : group.name();
    }
}
