package io.sluice.ops.manifest;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.Topic;
import io.sluice.catalog.command.ApplyTopic;
import io.sluice.catalog.command.Command;
import io.sluice.catalog.command.Placing;
import io.sluice.catalog.command.TopicEdit;
import io.sluice.catalog.common.Patch;
import io.sluice.catalog.common.TopicSettings;
import io.sluice.model.ErrorCode;
import io.sluice.model.Names;
import io.sluice.model.Permission;
import io.sluice.model.Queues;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A topic in a manifest. Queues and brokers that are left out stay as they are, or for a new topic come from the
 * template. Anything else that is left out goes back to its default.
 *
 * @param queues on each broker, for reading and writing
 * @param placement instead of {@code queues}, {@code perm} and {@code brokers}, where those could not say it
 */
public record TopicSpec(
        String name,
        @Nullable Integer queues,
        @Nullable Integer perm,
        @Nullable List<String> brokers,
        @Nullable Map<String, Share> placement,
        @JsonUnwrapped Patch<TopicSettings> settings) {
    public record Share(int readQueues, int writeQueues, int perm) {}

    /** One that is on just the {@code eligible} brokers names none, so that the file fits another cluster too. */
    static TopicSpec of(Topic topic, Set<String> eligible) {
        Map<String, Queues> intended = topic.intended();
        Queues first = intended.values().iterator().next();
        boolean plain = first.readQueues() == first.writeQueues()
                && Set.copyOf(intended.values()).size() == 1;
        Map<String, Share> shares = new TreeMap<>();
        intended.forEach((broker, queues) -> shares.put(
                broker,
                new Share(
                        queues.readQueues(),
                        queues.writeQueues(),
                        queues.permission().bits())));

        return new TopicSpec(
                topic.name(),
                plain ? first.writeQueues() : null,
                plain
                        ? Manifest.unless(
                                Permission.READ_WRITE.bits(), first.permission().bits())
                        : null,
                plain && !intended.keySet().equals(eligible) ? List.copyOf(intended.keySet()) : null,
                plain ? null : shares,
                Patch.leadingTo(TopicSettings.class, topic.settings()));
    }

    Command toCommand(RequestContext requestContext) {
        if (placement != null && (placement.isEmpty() || queues != null || perm != null || brokers != null)) {
            throw ErrorCode.INVALID_REQUEST.exception(
                    "'placement' must name a broker, and stands for queues, perm and brokers.");
        }
        if (name.equals(Names.TEMPLATE)) {
            throw ErrorCode.RESERVED_NAME.exception("The template is set with: sluice topic update TBW102");
        }
        Map<String, Queues> exact = new TreeMap<>();
        Objects.requireNonNullElse(placement, Map.<String, Share>of())
                .forEach((broker, share) -> exact.put(
                        broker, new Queues(share.readQueues(), share.writeQueues(), Permission.ofBits(share.perm()))));
        Permission permission = perm == null ? Permission.READ_WRITE : Permission.ofBits(perm);
        TopicEdit values =
                new TopicEdit(queues, queues, placement == null ? permission : null, settings.clearingTheRest());
        Placing placing = new Placing(Objects.requireNonNullElse(brokers, List.of()), null, null, null);
        return new ApplyTopic(name, values, placing, exact, requestContext);
    }
}
