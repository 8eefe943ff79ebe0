package io.sluice.ops.access;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.access.Quota;
import io.sluice.catalog.access.Secret;
import io.sluice.catalog.access.Sponsor;
import io.sluice.catalog.access.Token;
import io.sluice.catalog.access.User;
import io.sluice.catalog.command.DeleteUser;
import io.sluice.catalog.command.IssueToken;
import io.sluice.catalog.command.PutQuota;
import io.sluice.catalog.command.PutSendToken;
import io.sluice.catalog.command.PutUser;
import io.sluice.catalog.command.Records;
import io.sluice.catalog.command.UserEdit;
import io.sluice.catalog.common.AddressRange;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.model.BadSetting;
import io.sluice.model.ErrorCode;
import io.sluice.ops.common.Action;
import io.sluice.ops.common.CatalogOps;
import io.sluice.ops.common.Paging;
import io.sluice.ops.view.IssuedToken;
import io.sluice.ops.view.Page;
import io.sluice.ops.view.SendTokenView;
import io.sluice.ops.view.UserView;
import io.sluice.security.Authenticator;
import io.sluice.security.Caller;
import io.sluice.security.Passwords;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.net.InetAddress;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Shows and changes users, tokens and quotas. A secret is made here, and told once, to whoever asked for it. */
public record AccessOps(CatalogStore catalog, Context context) implements CatalogOps {
    public Page<UserView> users(Paging paging) {
        return paging.byName(
                catalog.current().access().users().values().stream().map(user -> UserView.of(user, null)),
                UserView::name);
    }

    public UserView user(String name) {
        return UserView.of(find(catalog.current(), name), null);
    }

    /** {@code newKey} is that of the command, if the caller does not know it. */
    public Action<UserView> put(PutUser command, @Nullable Secret newKey) {
        checkLeavesAWayIn(command);
        return act(command).map(after -> UserView.of(find(after, command.name()), newKey));
    }

    /** The caller's address is the only one from which an admin is known to reach the cluster. */
    private void checkLeavesAWayIn(PutUser command) {
        Sponsor caller = command.context().sponsor();
        List<AddressRange> networks = command.edit().networks();
        if (caller == null || networks == null || !caller.user().equals(command.name())) {
            return;
        }
        InetAddress from = caller.from().network();
        boolean otherAdminMay = catalog.current().access().users().values().stream()
                .anyMatch(user -> user.isActiveAdmin()
                        && !user.name().equals(command.name())
                        && AddressRange.admit(user.networks(), from));
        if (!otherAdminMay && !AddressRange.admit(networks, from)) {
            throw new BadSetting(
                    "networks",
                    "leaves out your own address, " + caller.from() + ", and no other admin may connect from there."
                            + " Keep it until you have connected from a new one.");
        }
    }

    public Future<UserView> setPassword(String name, String password, RequestContext requestContext) {
        return context.executeBlocking(() -> Passwords.hash(password), false).compose(hash -> {
            UserEdit edit = new UserEdit(null, null, null, null, hash);
            return put(new PutUser(name, PutUser.Mode.CHANGE, edit, null, requestContext), null)
                    .run();
        });
    }

    /** One that owns very much takes several changes. */
    public Action<Catalog> delete(DeleteUser command) {
        return act(command).destructive().then(after -> {
            User left = after.access().users().get(command.name());
            return left == null
                    ? Future.succeededFuture(after)
                    : delete(new DeleteUser(left.name(), left.version(), command.context()))
                            .run();
        });
    }

    public Action<IssuedToken> issueToken(String user, String label, long validForMs, RequestContext requestContext) {
        Secret token = Authenticator.newUserToken(user);
        Secret hash = Token.hashOf(token.text());
        return act(new IssueToken(user, label, hash, validForMs, requestContext))
                .map(after -> {
                    Token kept = find(after, user).tokens().stream()
                            .filter(each -> each.hash().equals(hash))
                            .findAny()
                            .orElseThrow(() -> ErrorCode.NO_SUCH_RECORD.exception("The token was revoked at once."));
                    return new IssuedToken(token.text(), kept.id(), Instant.ofEpochMilli(kept.expiresAtMs()), null);
                });
    }

    public Action<IssuedToken> rotateSendToken(
            String topic, long graceMs, boolean onlyIfAbsent, RequestContext requestContext) {
        Secret token = Authenticator.newSendToken(topic);
        return act(new PutSendToken(topic, token, graceMs, onlyIfAbsent ? true : null, requestContext))
                .map(after -> new IssuedToken(token.text(), null, null, Caller.HOLDER_OF + topic));
    }

    public Page<SendTokenView> sendTokens(Predicate<String> showsTopic, Paging paging) {
        return paging.byName(
                catalog.current().access().sendTokens().values().stream()
                        .filter(token -> showsTopic.test(token.topic()))
                        .map(SendTokenView::of),
                SendTokenView::topic);
    }

    public Page<Quota> quotas(Paging paging) {
        return paging.byName(catalog.current().access().quotas().values().stream(), Quota::name);
    }

    public Action<Quota> put(PutQuota command) {
        return act(command)
                .map(after ->
                        Records.find("quota", command.name(), after.access().quotas(), null));
    }

    private static User find(Catalog now, String name) {
        return Records.find("user", name, now.access().users(), null);
    }
}
