package io.sluice.catalog.command;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.access.Grant;
import io.sluice.catalog.access.User;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Replaces a user's grants for some patterns, and leaves the others. Repeating it changes nothing.
 *
 * @param replaced those whose grants go, beside those of the new grants; null is all
 */
public record ReplaceGrants(String name, @Nullable List<Target> replaced, List<Grant> grants, RequestContext context)
        implements Command {
    /** What a grant is about. */
    public record Target(Grant.Kind on, String pattern) {
        public static Target of(Grant grant) {
            return new Target(grant.on(), grant.pattern());
        }
    }

    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        User user = PutUser.find(catalog, name, null);
        Set<Target> gone = new HashSet<>(Objects.requireNonNullElse(replaced, List.of()));
        grants.forEach(grant -> gone.add(Target.of(grant)));
        List<Grant> after = Stream.concat(
                        user.grants().stream().filter(grant -> replaced != null && !gone.contains(Target.of(grant))),
                        grants.stream())
                .distinct()
                .toList();
        if (Set.copyOf(after).equals(Set.copyOf(user.grants()))) {
            return new Transition.Unchanged();
        }
        return new PutUser(name, PutUser.Mode.CHANGE, new UserEdit(null, after, null, null, null), null, context)
                .decide(catalog, draft);
    }
}
