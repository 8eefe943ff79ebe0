package io.sluice.broker.group;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.GroupTopics;
import io.sluice.store.Store;
import java.util.List;

/** What one group's consumers have failed on this broker, and is not settled. */
public record FailedMessages(String group, long deadLetters, long waitingRetries, long dueRetries) {
    /** Of every group. It reads only memory, but is too slow for an event loop. */
    public static List<FailedMessages> byGroup(Store store, Catalog catalog) {
        return catalog.groups().stream()
                .map(group -> {
                    List<Lags.Retries> retries = catalog.subscriptions().of(group.id()).stream()
                            .map(subscription -> GroupTopics.retries(group.id(), subscription.topicId()))
                            .map(queue -> Lags.retries(
                                    store, group, null, queue, store.timers().pendingRetries(queue)))
                            .toList();
                    return new FailedMessages(
                            group.name(),
                            store.held().count(GroupTopics.deadLetters(group.id())),
                            retries.stream().mapToLong(Lags.Retries::waiting).sum(),
                            retries.stream().mapToLong(Lags.Retries::due).sum());
                })
                .toList();
    }
}
