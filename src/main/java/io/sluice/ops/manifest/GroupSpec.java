package io.sluice.ops.manifest;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupSettings;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.Subscription;
import io.sluice.catalog.Topic;
import io.sluice.catalog.access.Secret;
import io.sluice.catalog.command.ChangeGroup;
import io.sluice.catalog.command.Command;
import io.sluice.catalog.command.CreateGroup;
import io.sluice.catalog.command.GroupEdit;
import io.sluice.catalog.command.PutSubscription;
import io.sluice.catalog.command.SubscriptionEdit;
import io.sluice.catalog.common.AddressRange;
import io.sluice.model.StartAt;
import io.sluice.model.SubscriptionSettings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A group in a manifest, as in {@link GroupSettings}. What is left out goes back to its default, except that a file
 * neither pauses a group nor resumes it, and takes no subscription away.
 */
public record GroupSpec(
        String name,
        GroupSettings.@Nullable Mode mode,
        @Nullable String proxyUrl,
        @Nullable List<String> owners,
        @Nullable Map<String, String> labels,
        @Nullable Integer maxMembers,
        @Nullable List<String> allow,
        @Nullable List<String> deny,
        @Nullable Long broadcastExpiryMs,
        @Nullable Boolean autoSubscribe,
        @Nullable Integer retries,
        @Nullable Boolean fifo,
        @Nullable List<Long> retryDelaysMs,
        @Nullable List<Reading> subscriptions) {

    /** A subscription. {@code fromEarliest} counts only when it is new; without it, the group's clients choose. */
    public record Reading(
            String topic,
            @Nullable Boolean fromEarliest,
            @Nullable SubscriptionSettings settings) {}

    static GroupSpec of(Catalog now, Group group, boolean showsUrl) {
        GroupSettings usual = GroupSettings.DEFAULT;
        GroupSettings own = group.settings();
        List<Reading> readings = now.subscriptions().of(group.id()).stream()
                .map(subscription -> reading(now, subscription))
                .sorted(Comparator.comparing(Reading::topic))
                .toList();
        return new GroupSpec(
                group.name(),
                Manifest.unless(usual.mode(), own.mode()),
                showsUrl || own.proxyUrl() == null ? own.proxyUrl() : Secret.HIDDEN.text(),
                Manifest.unless(usual.owners(), own.owners()),
                Manifest.unless(usual.labels(), own.labels()),
                Manifest.unless(usual.maxMembers(), own.maxMembers()),
                texts(own.allow()),
                texts(own.deny()),
                Manifest.unless(usual.broadcastExpiryMs(), own.broadcastExpiryMs()),
                Manifest.unless(usual.autoSubscribe(), own.autoSubscribe()),
                own.retries(),
                Manifest.unless(usual.fifo(), own.fifo()),
                Manifest.unless(usual.retryDelaysMs(), own.retryDelaysMs()),
                Manifest.unless(List.of(), readings));
    }

    List<Command> toCommands(Catalog now, RequestContext requestContext) {
        GroupEdit edit = new GroupEdit(
                Objects.requireNonNullElse(mode, GroupSettings.DEFAULT.mode()),
                Objects.requireNonNullElse(proxyUrl, ""),
                Objects.requireNonNullElse(owners, List.of()),
                Objects.requireNonNullElse(labels, Map.of()),
                Objects.requireNonNullElse(maxMembers, 0),
                Objects.requireNonNullElse(allow, List.of()),
                Objects.requireNonNullElse(deny, List.of()),
                Objects.requireNonNullElse(broadcastExpiryMs, 0L),
                Objects.requireNonNullElse(autoSubscribe, false),
                Objects.requireNonNullElse(retries, GroupEdit.NO_RETRIES_SET),
                null,
                Objects.requireNonNullElse(fifo, false),
                Objects.requireNonNullElse(retryDelaysMs, List.of()));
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
        SubscriptionSettings wanted = Objects.requireNonNullElse(reading.settings(), SubscriptionSettings.NONE);
        Group group = now.findGroup(name);
        Topic topic = now.findTopic(reading.topic());
        Subscription was =
                group == null || topic == null ? null : now.subscriptions().find(group.id(), topic.id());
        if (was != null
                && wanted.paused() == null
                && Boolean.TRUE.equals(was.settings().paused())) {
            wanted = SubscriptionSettings.PAUSED.over(wanted);
        }
        Long startMs = Boolean.TRUE.equals(reading.fromEarliest()) ? StartAt.EARLIEST.timeMs() : null;
        return new PutSubscription(
                name, reading.topic(), startMs, new SubscriptionEdit(wanted, List.of()), null, requestContext);
    }

    private static Reading reading(Catalog now, Subscription subscription) {
        SubscriptionEdit unpause = new SubscriptionEdit(SubscriptionSettings.NONE, List.of("paused"));
        return new Reading(
                Objects.requireNonNull(now.findTopic(subscription.topicId())).name(),
                Manifest.unless(false, Objects.equals(subscription.startMs(), StartAt.EARLIEST.timeMs())),
                Manifest.unless(SubscriptionSettings.NONE, unpause.applyTo(subscription.settings())));
    }

    private static @Nullable List<String> texts(List<AddressRange> ranges) {
        return Manifest.unless(
                List.of(), ranges.stream().map(AddressRange::toString).toList());
    }
}
