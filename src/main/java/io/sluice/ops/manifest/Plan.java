package io.sluice.ops.manifest;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.command.Command;
import io.sluice.catalog.command.Transition;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.Text;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Tries a whole manifest on a copy of the catalog, so that one mistake in it is found before anything changes. */
final class Plan {
    record Step(Command command, AuditEntry entry) {}

    private final List<Step> steps = new ArrayList<>();
    private Catalog catalog;
    private int unchanged;

    /** Throws the first refusal, with the name of the topic or group that it is about. */
    Plan(Catalog now, Manifest manifest, RequestContext requestContext) {
        if (manifest.format() != null && manifest.format() != Manifest.FORMAT) {
            throw ErrorCode.UNSUPPORTED.exception("The manifest has format %s, and this version reads %s."
                    .formatted(manifest.format(), Manifest.FORMAT));
        }
        catalog = now;
        checkDistinct("topic", manifest.allTopics().stream().map(TopicSpec::name));
        checkDistinct("group", manifest.allGroups().stream().map(GroupSpec::name));
        manifest.allTopics()
                .forEach(topic -> add("topic", topic.name(), () -> List.of(topic.toCommand(requestContext))));
        manifest.allGroups()
                .forEach(group -> add("group", group.name(), () -> group.toCommands(catalog, requestContext)));
    }

    List<Step> steps() {
        return steps;
    }

    int unchanged() {
        return unchanged;
    }

    static void checkDistinct(String kind, Stream<String> names) {
        Set<String> seen = new HashSet<>();
        names.filter(name -> !seen.add(name)).findFirst().ifPresent(name -> {
            throw ErrorCode.INVALID_REQUEST.exception("The " + kind + " " + Text.quote(name) + " is listed twice.");
        });
    }

    private void add(String kind, String name, Supplier<List<Command>> commands) {
        try {
            commands.get().forEach(this::rehearse);
        } catch (SluiceException refusal) {
            throw new SluiceException(
                    refusal.code(),
                    "Nothing was changed, because of the %s %s. %s"
                            .formatted(kind, Text.quote(name), refusal.getMessage()),
                    refusal);
        }
    }

    private void rehearse(Command command) {
        Transition transition = command.applyTo(catalog);
        if (transition instanceof Transition.Refused refused) {
            throw refused.toException();
        }
        if (transition instanceof Transition.Applied applied) {
            steps.add(new Step(command, applied.change().audit()));
            catalog = catalog.apply(applied.change());
        } else {
            unchanged++;
        }
    }
}
