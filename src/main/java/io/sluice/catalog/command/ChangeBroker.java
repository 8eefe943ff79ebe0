package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Broker;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Sets a broker's kind or mode. A null field stays as it is.
 *
 * @param expectedVersion null accepts any
 */
public record ChangeBroker(
        String name,
        Broker.@Nullable Kind kind,
        Broker.@Nullable Mode mode,
        @Nullable Long expectedVersion,
        RequestContext context)
        implements Command {
    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        Broker was = Existing.broker(catalog, name);
        Records.checkVersion("broker", name, was.version(), expectedVersion);
        Broker changed = was.changed(
                draft.version(),
                Objects.requireNonNullElse(kind, was.kind()),
                Objects.requireNonNullElse(mode, was.mode()));
        if (changed.kind() == was.kind() && changed.mode() == was.mode()) {
            return new Transition.Unchanged();
        }
        draft.put(changed);
        String summary = "Changed the broker %s from %s to %s.".formatted(name, describe(was), describe(changed));
        return draft.showing(was, changed).finish(AuditEntry.Action.CHANGE_BROKER, name, summary);
    }

    private static String describe(Broker broker) {
        return Formatting.of(broker.kind()) + " and " + Formatting.of(broker.mode());
    }
}
