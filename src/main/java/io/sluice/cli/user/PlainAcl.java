package io.sluice.cli.user;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.admin.body.NewUser;
import io.sluice.admin.body.Yaml;
import io.sluice.catalog.GroupTopics;
import io.sluice.catalog.access.Grant;
import io.sluice.catalog.access.Right;
import io.sluice.catalog.access.User;
import io.sluice.cli.terminal.TextFile;
import io.sluice.model.SluiceException;
import io.sluice.model.Text;
import io.sluice.ops.view.GrantView;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads RocketMQ's {@code plain_acl.yml} into users. No error repeats a value, since it may be a secret.
 *
 * <p>There a name's permission replaces the default. Here grants add up, so what it leaves out becomes a denial.
 */
final class PlainAcl {
    private static final Set<String> PARTS = Set.of("accounts", "globalWhiteRemoteAddresses", "dataVersion");
    private static final Set<String> FIELDS = Set.of(
            "accessKey",
            "secretKey",
            "whiteRemoteAddress",
            "admin",
            "defaultTopicPerm",
            "defaultGroupPerm",
            "topicPerms",
            "groupPerms");

    private final TextFile file;
    private final Consumer<String> warnings;

    PlainAcl(TextFile file, Consumer<String> warnings) {
        this.file = file;
        this.warnings = warnings;
    }

    List<NewUser> users(@Nullable String reason) {
        JsonNode root;
        try {
            root = Yaml.readAsText(file.text());
        } catch (SluiceException e) {
            throw file.fault(e.getMessage());
        }
        if (!root.path("accounts").isArray() || root.path("accounts").isEmpty()) {
            throw file.fault("It has no list of accounts.");
        }
        for (Map.Entry<String, JsonNode> part : root.properties()) {
            if (part.getKey().equals("globalWhiteRemoteAddresses") && isGiven(part.getValue())) {
                warnings.accept("globalWhiteRemoteAddresses is left out: no address is let in without a key.");
            } else if (!PARTS.contains(part.getKey())) {
                warnings.accept(Text.quote(part.getKey()) + " is left out: only the list under accounts is read.");
            }
        }
        Map<String, NewUser> users = new LinkedHashMap<>();
        for (JsonNode account : root.get("accounts")) {
            NewUser user = userOf(account, "Account " + (users.size() + 1), reason);
            if (users.put(user.name(), user) != null) {
                throw file.fault("It has two accounts " + Text.quote(user.name()) + ".");
            }
        }
        return List.copyOf(users.values());
    }

    private NewUser userOf(JsonNode account, String place, @Nullable String reason) {
        account.fieldNames().forEachRemaining(field -> {
            if (!FIELDS.contains(field)) {
                throw file.fault(place + " has a field that is none of " + new TreeSet<>(FIELDS) + ".");
            }
        });
        String name = keyOf(account, "accessKey", place);
        if (isGiven(account.path("whiteRemoteAddress"))) {
            warnings.accept(
                    "whiteRemoteAddress of " + Text.quote(name) + " is left out: it let an address in without a key.");
        }
        String admin = textOf(account, "admin", place);
        if (!admin.matches("(?i)true|false|")) {
            throw file.fault(place + ": admin is neither true nor false.");
        }
        List<GrantView> grants = new ArrayList<>();
        addGrants(
                Grant.Kind.TOPIC,
                textOf(account, "defaultTopicPerm", place),
                account.path("topicPerms"),
                place,
                grants);
        addGrants(
                Grant.Kind.GROUP,
                textOf(account, "defaultGroupPerm", place),
                account.path("groupPerms"),
                place,
                grants);
        User.Role role = Boolean.parseBoolean(admin) ? User.Role.ADMIN : User.Role.MEMBER;
        if (role == User.Role.ADMIN && (isGiven(account.path("topicPerms")) || isGiven(account.path("groupPerms")))) {
            warnings.accept(
                    "%s is an admin, who may do everything here. Its topicPerms and groupPerms do not restrict it."
                            .formatted(Text.quote(name)));
        }
        return new NewUser(name, role, grants, null, keyOf(account, "secretKey", place), reason);
    }

    private String keyOf(JsonNode account, String field, String place) {
        String key = textOf(account, field, place);
        if (key.isEmpty()) {
            throw file.fault(place + " needs " + field + ".");
        }
        return key;
    }

    /** Empty if the field is left out. */
    private String textOf(JsonNode account, String field, String place) {
        if (account.path(field).isContainerNode()) {
            throw file.fault(place + ": " + field + " must be one value, not a list or a map.");
        }
        return account.path(field).asText("");
    }

    private static boolean isGiven(JsonNode value) {
        return value.isContainerNode() ? !value.isEmpty() : !value.asText("").isBlank();
    }

    private void addGrants(Grant.Kind kind, String fallback, JsonNode named, String place, List<GrantView> grants) {
        List<Right> usual = rightsOf(kind, fallback, place);
        add(grants, kind, "*", usual, false);
        if (isGiven(named) && !named.isArray()) {
            throw file.fault(place + " has permissions that are not a list.");
        }
        Map<String, List<Right>> byName = new LinkedHashMap<>();
        for (JsonNode entry : named) {
            String[] pair = entry.asText().strip().split("\\s*=\\s*", -1);
            if (pair.length != 2 || pair[0].contains("*")) {
                throw file.fault(place + " has a permission that is not like NAME=PUB|SUB.");
            }
            if (pair[0].startsWith(GroupTopics.RETRY_PREFIX) || pair[0].startsWith(GroupTopics.DEAD_PREFIX)) {
                warnings.accept(
                        "%s: the permission for %s is left out. A group's retries and dead letters go with the group."
                                .formatted(place, Text.quote(pair[0])));
            } else if (byName.put(pair[0], rightsOf(kind, pair[1], place)) != null) {
                warnings.accept(
                        "%s names %s twice. The last counts, as in RocketMQ.".formatted(place, Text.quote(pair[0])));
            }
        }
        byName.forEach((name, own) -> {
            add(grants, kind, name, own, false);
            add(
                    grants,
                    kind,
                    name,
                    usual.stream().filter(right -> !own.contains(right)).toList(),
                    true);
        });
    }

    /** In RocketMQ whoever may publish to a name also creates it, with a first send. */
    private List<Right> rightsOf(Grant.Kind kind, String text, String place) {
        List<Right> rights = switch (text.replace(" ", "")) {
            case "", "DENY" -> List.of();
            case "PUB" -> List.of(Right.PUBLISH, Right.CREATE);
            case "SUB" -> List.of(Right.CONSUME);
            case "PUB|SUB", "SUB|PUB" -> List.of(Right.PUBLISH, Right.CONSUME, Right.CREATE);
            default -> throw file.fault(place + " has a permission that is none of DENY, PUB, SUB and PUB|SUB.");
        };
        return rights.stream()
                .filter(right -> kind == Grant.Kind.TOPIC || right == Right.CONSUME)
                .toList();
    }

    private static void add(List<GrantView> grants, Grant.Kind kind, String name, List<Right> rights, boolean deny) {
        if (!rights.isEmpty()) {
            grants.add(new GrantView(kind, name, rights, null, deny));
        }
    }
}
