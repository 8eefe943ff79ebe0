package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.access.Secret;
import io.sluice.catalog.access.User;
import io.sluice.model.BadSetting;
import io.sluice.model.ErrorCode;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Creates a user, whose edit must then have a secret key, or changes one. */
public record PutUser(
        String name, Mode mode, UserEdit edit, @Nullable Long expectedVersion, RequestContext context)
        implements Command {

    static final int MAX_USERS = 10_000;

    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_.@-]{0,127}");

    public enum Mode {
        CREATE,
        /** As {@link #CREATE}, but it changes nothing if the user is already just as the edit says. */
        CREATE_ONCE,
        CHANGE,
        /** Either, and only while there is no admin. */
        FIRST_ADMIN
    }

    public PutUser {
        checkName(name);
    }

    static String checkName(String name) {
        if (!NAME.matcher(name).matches()) {
            throw new BadSetting(
                    "name", "must be 1 to 128 letters, digits and _.@-, and begin with a letter or a digit.");
        }
        return name;
    }

    static User find(Catalog catalog, String name, @Nullable Long expectedVersion) {
        return Records.find("user", name, catalog.access().users(), expectedVersion);
    }

    static void checkIsNotLastAdmin(Catalog catalog, User user) {
        if (user.isActiveAdmin() && catalog.access().admins() == 1) {
            throw ErrorCode.IN_USE.exception("'" + user.name() + "' is the only admin. Make another first.");
        }
    }

    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        if (mode == Mode.FIRST_ADMIN && catalog.access().admins() > 0) {
            return new Transition.Unchanged();
        }
        return mode == Mode.CHANGE
                ? change(catalog, draft, find(catalog, name, expectedVersion))
                : create(catalog, draft);
    }

    private Transition create(Catalog catalog, Draft draft) {
        User existing = catalog.access().users().get(name);
        if (existing != null
                && mode == Mode.CREATE_ONCE
                && edit.applyTo(existing, existing.version()).equals(existing)) {
            return new Transition.Unchanged();
        }
        if (existing != null && mode != Mode.FIRST_ADMIN) {
            throw ErrorCode.IN_USE.exception("There is a user '" + name + "' already.");
        }
        Records.checkRoom("users", catalog.access().users().size(), MAX_USERS);
        if (mode == Mode.FIRST_ADMIN) {
            draft.ignoreHeapLimit();
        }
        Secret key = Objects.requireNonNull(edit.secretKey());
        User blank =
                new User(name, 0, draft.version(), User.Role.MEMBER, List.of(), List.of(), key, null, List.of(), false);
        User user = edit.applyTo(blank, draft.version());
        draft.governance().users.put(user);
        String summary =
                "Created the user '%s', as %s.%s".formatted(name, Formatting.of(user.role()), ownedAlready(catalog));
        return draft.showing(null, user.withoutSecrets()).finish(AuditEntry.Action.CREATE_USER, name, summary);
    }

    /** Owners may be named before their users exist, and whoever creates one should know what it gets. */
    private String ownedAlready(Catalog catalog) {
        long topics = catalog.topics().stream()
                .filter(topic -> topic.profile().owners().contains(name))
                .count();
        long groups = catalog.groups().stream()
                .filter(group -> group.settings().owners().contains(name))
                .count();
        return topics + groups == 0
                ? ""
                : " It is already named as an owner of %s and %s."
                        .formatted(Formatting.count(topics, "topic"), Formatting.count(groups, "group"));
    }

    private Transition change(Catalog catalog, Draft draft, User was) {
        if (edit.applyTo(was, was.version()).equals(was)) {
            return new Transition.Unchanged();
        }
        User user = edit.applyTo(was, draft.version());
        if (!user.isActiveAdmin()) {
            checkIsNotLastAdmin(catalog, was);
        }
        draft.governance().users.put(user);
        String summary = "Changed the user '" + name + "'."
                + (user.disabled() == was.disabled() ? "" : user.disabled() ? " It is disabled." : " It is enabled.")
                + (user.secretKey().equals(was.secretKey()) ? "" : " It has a new secret key.")
                + (Objects.equals(user.password(), was.password()) ? "" : " It has a new password.");
        return draft.showing(was.withoutSecrets(), user.withoutSecrets())
                .finish(AuditEntry.Action.CHANGE_USER, name, summary);
    }
}
