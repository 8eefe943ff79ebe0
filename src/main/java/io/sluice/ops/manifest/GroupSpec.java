package io.sluice.ops.manifest;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupSettings;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.Subscription;
import io.sluice.catalog.Topic;
import io.sluice.catalog.command.ChangeGroup;
import io.sluice.catalog.command.ChangeSubscription;
import io.sluice.catalog.command.Command;
import io.sluice.catalog.command.CreateGroup;
import io.sluice.catalog.command.PutSubscription;
import io.sluice.catalog.common.Patch;
import io.sluice.model.Descriptor;
import io.sluice.model.StartAt;
import io.sluice.model.SubscriptionSettings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A group in a manifest, as in {@link GroupSettings}. What is left out goes back to its default, except that a pause
 * stays, and so does a subscription.
 */
public record GroupSpec(
        String name,
        @JsonUnwrapped Patch<GroupSettings> settings,
        @Nullable List<Reading> subscriptions) {

    /** A subscription. {@code fromEarliest} counts only when it is new; without it, the group's clients choose. */
    public record Reading(
            String topic,
            @Nullable Boolean fromEarliest,
            @Nullable Patch<SubscriptionSettings> settings) {}

    static GroupSpec of(Catalog now, Group group, boolean showsUrl) {
        GroupSettings own = group.settings().shown(showsUrl);
        List<Reading> readings = now.subscriptions().of(group.id()).stream()
                .map(subscription -> reading(now, subscription))
                .sorted(Comparator.comparing(Reading::topic))
                .toList();
        return new GroupSpec(
                group.name(),
                Patch.leadingTo(GroupSettings.class, own).without(GroupSettings.PAUSED),
                Manifest.unless(List.of(), readings));
    }

    List<Command> toCommands(Catalog now, RequestContext requestContext) {
        Patch<GroupSettings> edit = replacingAllBut(GroupSettings.PAUSED, settings);
        List<Command> commands = new ArrayList<>();
        commands.add(
                now.findGroup(name) == null
                        ? new CreateGroup(name, edit, false, requestContext)
                        : new ChangeGroup(name, edit, null, requestContext));
        List<Reading> readings = Objects.requireNonNullElse(subscriptions, List.of());
        Plan.checkDistinct("subscription", readings.stream().map(Reading::topic));
        readings.forEach(reading -> commands.add(subscribe(now, reading, requestContext)));
        return commands;
    }

    private Command subscribe(Catalog now, Reading reading, RequestContext requestContext) {
        Patch<SubscriptionSettings> wanted =
                Objects.requireNonNullElse(reading.settings(), Patch.of(SubscriptionSettings.class));
        Group group = now.findGroup(name);
        Topic topic = now.findTopic(reading.topic());
        if (group != null && topic != null && now.subscriptions().find(group.id(), topic.id()) != null) {
            return new ChangeSubscription(
                    name, reading.topic(), replacingAllBut(SubscriptionSettings.PAUSED, wanted), null, requestContext);
        }
        Long startMs = Boolean.TRUE.equals(reading.fromEarliest()) ? StartAt.EARLIEST.timeMs() : null;
        return new PutSubscription(name, reading.topic(), startMs, wanted, null, requestContext);
    }

    private static Reading reading(Catalog now, Subscription subscription) {
        Patch<SubscriptionSettings> own = Patch.leadingTo(SubscriptionSettings.class, subscription.settings())
                .without(SubscriptionSettings.PAUSED);
        return new Reading(
                Objects.requireNonNull(now.findTopic(subscription.topicId())).name(),
                Manifest.unless(false, Objects.equals(subscription.startMs(), StartAt.EARLIEST.timeMs())),
                own.isEmpty() ? null : own);
    }

    private static <R extends Record> Patch<R> replacingAllBut(Descriptor<?> kept, Patch<R> given) {
        return given.touches(kept)
                ? given.clearingTheRest()
                : given.clearingTheRest().without(kept);
    }
}
