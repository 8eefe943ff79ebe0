package io.sluice.catalog.command;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupSettings;
import io.sluice.catalog.Topic;
import io.sluice.catalog.TopicRequest;
import io.sluice.catalog.access.SendToken;
import io.sluice.catalog.access.Sponsor;
import io.sluice.catalog.common.Profile;
import io.sluice.catalog.policy.Template;
import java.util.List;
import java.util.function.Consumer;

/** Removes a user's name from the records that would give rights to that name, while the draft has room. */
final class Disowning {
    private final String user;
    private final Draft draft;
    private int records;

    Disowning(String user, Draft draft) {
        this.user = user;
        this.draft = draft;
    }

    /** Returns how many records it changed. */
    int takeOff(Catalog catalog) {
        long version = draft.version();
        PolicyEdit governance = draft.governance();
        for (Topic topic : catalog.topics()) {
            if (topic.profile().owners().contains(user)) {
                put(
                        topic.changed(version, topic.placement(), topic.retentionMs())
                                .described(without(topic.profile())),
                        draft::put);
            }
        }
        for (Group group : catalog.groups()) {
            GroupSettings was = group.settings();
            Sponsor sponsor = was.proxySponsor();
            GroupSettings settings = GroupSettings.OWNERS
                    .setIn(was, without(was.owners()))
                    .sponsoredBy(sponsor == null ? null : ended(sponsor));
            if (!settings.equals(was)) {
                put(group.with(version, settings), draft::put);
            }
        }
        // The owners of these two become a topic's.
        for (Template was : catalog.governance().templates().values()) {
            if (was.profile().owners().contains(user)) {
                put(
                        new Template(was.name(), version, was.queues(), was.retentionMs(), without(was.profile())),
                        governance.templates::put);
            }
        }
        for (TopicRequest was : catalog.governance().requests().values()) {
            if (was.profile().owners().contains(user)) {
                put(was.described(version, without(was.profile())), governance.requests::put);
            }
        }
        for (SendToken was : catalog.access().sendTokens().values()) {
            SendToken token = was.withSponsors(this::ended);
            if (!token.equals(was)) {
                put(token, governance.sendTokens::put);
            }
        }
        return records;
    }

    private <T extends Record> void put(T changed, Consumer<T> into) {
        if (draft.hasRoom()) {
            into.accept(changed);
            draft.countAgainstRoom(changed);
            records++;
        }
    }

    private Sponsor ended(Sponsor sponsor) {
        return sponsor.user().equals(user) ? sponsor.deleted() : sponsor;
    }

    private Profile without(Profile profile) {
        return Profile.OWNERS.setIn(profile, without(profile.owners()));
    }

    private List<String> without(List<String> owners) {
        return owners.stream().filter(owner -> !owner.equals(user)).toList();
    }
}
