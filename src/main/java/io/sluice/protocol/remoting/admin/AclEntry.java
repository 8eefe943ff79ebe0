package io.sluice.protocol.remoting.admin;

import io.sluice.catalog.access.Grant;
import io.sluice.catalog.access.Right;
import io.sluice.catalog.command.ReplaceGrants.Target;
import io.sluice.catalog.common.AddressRange;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.Text;
import io.sluice.protocol.remoting.codec.JsonBodies;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One entry of a user's ACL, and what it means in {@link Grant}s. It refuses whatever grants could only widen. */
record AclEntry(
        @Nullable String resource,
        @Nullable List<String> actions,
        @Nullable List<String> sourceIps,
        @Nullable String decision) {
    private static final Set<String> CHANGING = Set.of("pub", "sub", "create", "update", "delete");

    /** Every user may see what the cluster holds. */
    private static final Set<String> LOOKING = Set.of("get", "list");

    static AclEntry of(Grant grant) {
        List<String> actions = grant.rights().contains(Right.ADMINISTER) && !grant.deny()
                ? List.of("All")
                : grant.rights().stream()
                        .flatMap(right -> switch (right) {
                            case PUBLISH -> Stream.of("Pub");
                            case CONSUME -> Stream.of("Sub");
                            case CREATE -> Stream.of("Create");
                            case ADMINISTER -> Stream.of("Update", "Delete");
                        })
                        .toList();
        return new AclEntry(
                (grant.on() == Grant.Kind.TOPIC ? "Topic:" : "Group:") + grant.pattern(),
                actions,
                grant.networks().stream().map(AddressRange::toString).toList(),
                grant.deny() ? "Deny" : "Allow");
    }

    static List<Target> targetsOf(String resource) {
        String[] parts = resource.strip().split(":", 2);
        if (parts.length == 1 && parts[0].equals("*")) {
            return List.of(new Target(Grant.Kind.TOPIC, "*"), new Target(Grant.Kind.GROUP, "*"));
        }
        return Stream.of(Grant.Kind.values())
                .filter(kind -> parts.length == 2 && kind.name().equalsIgnoreCase(parts[0]))
                .map(kind -> List.of(new Target(kind, parts[1])))
                .findFirst()
                .orElseThrow(() -> refusal(
                        "%s is none of Topic:NAME, Group:NAME and *. Rights to the cluster come with a user's role."
                                .formatted(Text.quote(resource))));
    }

    List<Target> targets() {
        return targetsOf(JsonBodies.required(resource, "resource"));
    }

    boolean denies() {
        return switch (JsonBodies.required(decision, "decision").toLowerCase(Locale.ROOT)) {
            case "allow" -> false;
            case "deny" -> true;
            default -> throw refusal("The decision must be Allow or Deny.");
        };
    }

    List<Grant> toGrants() {
        Set<String> asked = changingActions();
        List<AddressRange> networks = JsonBodies.items(sourceIps).stream()
                .filter(text -> !text.isBlank())
                .map(text -> AddressRange.parse(text.strip()))
                .toList();
        List<Grant> grants = new ArrayList<>();
        for (Target target : targets()) {
            List<Right> rights = rightsTo(target.on(), asked);
            if (!rights.isEmpty()) {
                grants.add(new Grant(target.on(), target.pattern(), rights, networks, denies()));
            }
        }
        if (grants.isEmpty()) {
            throw refusal("The entry for %s would change nothing: all may get and list, and none publishes to a group."
                    .formatted(Text.quote(String.valueOf(resource))));
        }
        return grants;
    }

    private Set<String> changingActions() {
        Set<String> asked = new HashSet<>();
        for (String action : JsonBodies.items(actions)) {
            String name = action.strip().toLowerCase(Locale.ROOT);
            if (name.equals("all")) {
                asked.addAll(CHANGING);
            } else if (CHANGING.contains(name)) {
                asked.add(name);
            } else if (!LOOKING.contains(name)) {
                throw refusal(Text.quote(action) + " is none of All, Pub, Sub, Create, Update, Delete, Get and List.");
            } else if (denies()) {
                throw refusal("Get and List cannot be denied: every user may see what the cluster holds.");
            }
        }
        return asked;
    }

    private List<Right> rightsTo(Grant.Kind kind, Set<String> asked) {
        List<Right> rights = new ArrayList<>();
        if (asked.contains("pub") && kind == Grant.Kind.TOPIC) {
            rights.add(Right.PUBLISH);
        }
        if (asked.contains("sub")) {
            rights.add(Right.CONSUME);
        }
        if (asked.contains("create")) {
            rights.add(Right.CREATE);
        }
        if (asked.contains("update") || asked.contains("delete")) {
            boolean asksForAll = CHANGING.stream()
                    .allMatch(action -> asked.contains(action) || (action.equals("pub") && kind == Grant.Kind.GROUP));
            if (!denies() && !asksForAll) {
                throw refusal(
                        "Whoever may update or delete something may do everything with it. Allow All, or neither.");
            }
            rights.add(Right.ADMINISTER);
        }
        return rights;
    }

    private static SluiceException refusal(String reason) {
        return ErrorCode.INVALID_REQUEST.exception(reason);
    }
}
