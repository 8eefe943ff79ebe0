package io.sluice.protocol.remoting.admin;

import io.sluice.broker.api.CallerContext;
import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.CatalogJson;
import io.sluice.catalog.access.Grant;
import io.sluice.catalog.access.Secret;
import io.sluice.catalog.access.User;
import io.sluice.catalog.command.DeleteUser;
import io.sluice.catalog.command.PutUser;
import io.sluice.catalog.command.ReplaceGrants;
import io.sluice.catalog.command.ReplaceGrants.Target;
import io.sluice.catalog.command.UserEdit;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.ops.access.AccessOps;
import io.sluice.protocol.remoting.codec.Header;
import io.sluice.protocol.remoting.codec.JsonBodies;
import io.sluice.protocol.remoting.codec.Responses;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * RocketMQ 5's users and ACLs, on Sluice's users. A password is a secret key, and is never shown. Tools repeat each
 * change for every broker, so a repeat succeeds, while a name that never matched anything is refused.
 */
record UserHandler(CallerContext caller, AccessOps access) {
    private static final String SUBJECT_PREFIX = "User:";
    private static final long REPEATED_WITHIN_MS = 60_000;

    private record NewUser(
            @Nullable Secret password,
            @Nullable String userType,
            @Nullable String userStatus) {
        UserEdit toEdit() {
            Boolean disabled = switch (Objects.requireNonNullElse(userStatus, "")
                    .toLowerCase(Locale.ROOT)) {
                case "" -> null;
                case "enable" -> false;
                case "disable" -> true;
                default -> throw ErrorCode.INVALID_REQUEST.exception("The user's status must be enable or disable.");
            };
            return new UserEdit(
                    role(),
                    null,
                    null,
                    password == null || password.text().isEmpty() ? null : password,
                    null,
                    disabled);
        }

        private User.@Nullable Role role() {
            return switch (Objects.requireNonNullElse(userType, "").toLowerCase(Locale.ROOT)) {
                case "" -> null;
                case "super" -> User.Role.ADMIN;
                case "normal" -> User.Role.MEMBER;
                default -> throw ErrorCode.INVALID_REQUEST.exception("The user's type must be Super or Normal.");
            };
        }
    }

    private record UserInfo(String username, String userType, String userStatus) {
        static UserInfo of(User user) {
            return new UserInfo(
                    user.name(),
                    user.role() == User.Role.ADMIN ? "Super" : "Normal",
                    user.disabled() ? "disable" : "enable");
        }
    }

    private record AclPolicy(
            @Nullable String policyType, @Nullable List<AclEntry> entries) {}

    private record Acl(@Nullable String subject, @Nullable List<AclPolicy> policies) {
        static Acl of(User user, String resourcePart) {
            List<AclEntry> entries = user.grants().stream()
                    .map(AclEntry::of)
                    .filter(entry -> String.valueOf(entry.resource()).contains(resourcePart))
                    .toList();
            return new Acl(
                    SUBJECT_PREFIX + user.name(),
                    entries.isEmpty() ? List.of() : List.of(new AclPolicy("Custom", entries)));
        }
    }

    Future<Frame> create(Header header, Frame request) {
        UserEdit edit = JsonBodies.read(request.body(), NewUser.class).toEdit();
        JsonBodies.required(edit.secretKey(), "password");
        return put(header.text("username"), PutUser.Mode.CREATE_ONCE, edit, request.head());
    }

    /** A viewer is shown as a normal user, so it stays a viewer when a tool sends that back. */
    Future<Frame> update(Header header, Frame request) {
        String name = header.text("username");
        NewUser asked = JsonBodies.read(request.body(), NewUser.class);
        User was = users().get(name);
        boolean keepsRole = was != null && was.role() == User.Role.VIEWER && asked.role() == User.Role.MEMBER;
        return put(
                name,
                PutUser.Mode.CHANGE,
                (keepsRole ? new NewUser(asked.password(), null, asked.userStatus()) : asked).toEdit(),
                request.head());
    }

    Future<Frame> delete(Header header, Frame head) {
        String name = header.text("username");
        boolean isKnown = users().containsKey(name);
        if (!isKnown && recentlyWas(name, AuditEntry.Action.DELETE_USER, before -> true)) {
            return Future.succeededFuture(Responses.success(head));
        }
        // This node may not have heard yet that the broker before has deleted it.
        return access.delete(new DeleteUser(name, null, caller.causedBy(Tool.ACTOR)))
                .run()
                .map(Responses.success(head))
                .recover(failure -> isKnown && SluiceException.from(failure).code() == ErrorCode.NO_SUCH_RECORD
                        ? Future.succeededFuture(Responses.success(head))
                        : Future.failedFuture(failure));
    }

    /** No body means that there is none. */
    Future<Frame> get(Header header, Frame head) {
        User user = users().get(header.text("username"));
        return Future.succeededFuture(user == null ? Responses.success(head) : Responses.json(head, UserInfo.of(user)));
    }

    Future<Frame> list(Header header, Frame head) {
        String part = header.text("filter", "");
        Collection<User> all = users().values();
        return Bodies.list(
                head,
                caller.context(),
                () -> all.stream()
                        .filter(user -> user.name().contains(part))
                        .map(UserInfo::of)
                        .toList());
    }

    /** As in RocketMQ, each entry replaces the user's entry for its resource, be the request to create or to update. */
    Future<Frame> putAcl(Header header, Frame request) {
        List<Grant> grants = new ArrayList<>();
        List<Target> replaced = new ArrayList<>();
        for (AclPolicy policy :
                JsonBodies.items(JsonBodies.read(request.body(), Acl.class).policies())) {
            for (AclEntry entry : JsonBodies.items(policy.entries())) {
                if (entry.denies() && "Default".equalsIgnoreCase(policy.policyType())) {
                    throw ErrorCode.INVALID_REQUEST.exception(
                            "Leave out a default that denies. It would override what is allowed; the rest is denied.");
                }
                grants.addAll(entry.toGrants());
                replaced.addAll(entry.targets());
            }
        }
        if (grants.isEmpty()) {
            throw ErrorCode.INVALID_REQUEST.exception("The ACL has no entries.");
        }
        return replace(userIn(header), replaced, grants, request.head());
    }

    /** Without a resource, all of the user's entries go. */
    Future<Frame> deleteAcl(Header header, Frame head) {
        String name = userIn(header);
        String resource = header.text("resource", "");
        List<Target> targets = resource.isBlank() ? null : AclEntry.targetsOf(resource);
        Predicate<User> hasAny =
                user -> user.grants().stream().anyMatch(grant -> targets == null || targets.contains(Target.of(grant)));
        User user = users().get(name);
        if (user != null && !hasAny.test(user) && !recentlyWas(name, AuditEntry.Action.CHANGE_USER, hasAny)) {
            throw ErrorCode.NO_SUCH_RECORD.exception("The user '" + name + "' has no such entry.");
        }
        return replace(name, targets, List.of(), head);
    }

    Future<Frame> getAcl(Header header, Frame head) {
        User user = users().get(userIn(header));
        return Future.succeededFuture(
                user == null || user.grants().isEmpty()
                        ? Responses.success(head)
                        : Responses.json(head, Acl.of(user, "")));
    }

    Future<Frame> listAcls(Header header, Frame head) {
        String subjectPart = header.text("subjectFilter", "");
        String resourcePart = header.text("resourceFilter", "");
        Collection<User> all = users().values();
        return Bodies.list(
                head,
                caller.context(),
                () -> all.stream()
                        .filter(user -> (SUBJECT_PREFIX + user.name()).contains(subjectPart))
                        .map(user -> Acl.of(user, resourcePart))
                        .filter(acl -> !JsonBodies.items(acl.policies()).isEmpty())
                        .toList());
    }

    private Future<Frame> put(String name, PutUser.Mode mode, UserEdit edit, Frame head) {
        return access.act(new PutUser(name, mode, edit, null, caller.causedBy(Tool.ACTOR)))
                .run()
                .map(Responses.success(head));
    }

    private Future<Frame> replace(String name, @Nullable List<Target> replaced, List<Grant> grants, Frame head) {
        return access.act(new ReplaceGrants(name, replaced, grants, caller.causedBy(Tool.ACTOR)))
                .run()
                .map(Responses.success(head));
    }

    /** Whether a change of the last minute found the user in that state. */
    private boolean recentlyWas(String name, AuditEntry.Action action, Predicate<User> state) {
        long sinceMs = System.currentTimeMillis() - REPEATED_WITHIN_MS;
        return access.catalog().current().recentAudit().stream()
                .filter(entry -> entry.action() == action
                        && entry.subject().equals(name)
                        && entry.context().timeMs() >= sinceMs)
                .flatMap(entry -> Stream.ofNullable(entry.before()))
                .map(UserHandler::parse)
                .anyMatch(state);
    }

    private Map<String, User> users() {
        return access.catalog().current().access().users();
    }

    private static User parse(String audited) {
        try {
            return CatalogJson.parse(audited, User.class);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String userIn(Header header) {
        String subject = header.text("subject");
        if (!subject.regionMatches(true, 0, SUBJECT_PREFIX, 0, SUBJECT_PREFIX.length())) {
            throw ErrorCode.INVALID_REQUEST.exception("The subject must be User:NAME.");
        }
        return subject.substring(SUBJECT_PREFIX.length());
    }
}
