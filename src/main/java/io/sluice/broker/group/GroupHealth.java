package io.sluice.broker.group;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupTopics;
import io.sluice.store.Store;
import java.io.IOException;
import java.util.List;

/**
 * What one broker knows that may call for an alert about a group.
 *
 * @param attended the ids of the groups that have a member here
 */
public record GroupHealth(
        List<Conflict> conflicts,
        List<Lags.Total> lags,
        List<Letters> deadLetters,
        List<Long> attended,
        List<Skips.Skipped> skipped) {
    public record Letters(long groupId, long count) {}

    /** It reads the disk. */
    public static GroupHealth find(Lags lags) throws IOException {
        GroupCoordinator members = lags.members();
        return new GroupHealth(
                Conflict.findAll(members),
                lags.watched(),
                deadLetters(lags.store(), lags.catalog()),
                members.groups().stream().map(Group::id).toList(),
                new Skips(lags.store(), lags.topics(), lags.catalog()).count());
    }

    private static List<Letters> deadLetters(Store store, Catalog catalog) {
        return catalog.groups().stream()
                .map(group -> new Letters(group.id(), store.held().count(GroupTopics.deadLetters(group.id()))))
                .filter(letters -> letters.count() > 0)
                .toList();
    }
}
