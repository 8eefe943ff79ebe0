package io.sluice.security;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.access.Right;
import io.sluice.catalog.access.User;
import io.sluice.model.ErrorCode;
import io.sluice.model.Limits;
import io.sluice.model.SluiceException;
import io.sluice.model.Text;
import io.sluice.store.format.QueueKey;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The caller on one connection, or of one HTTP request. Every check uses the current catalog, and passes while access
 * control is off. Any thread may check permissions; the other methods are for the connection's event loop.
 */
public final class SecurityContext {
    /** Above the groups and subscriptions that one client may have. */
    static final int MAX_PERMISSIONS_IN_USE = 25_000;

    private static final int MAX_ANONYMOUS_REQUESTS = 256;

    private final Guard guard;
    private final InetSocketAddress peer;

    /** The permissions under which messages are pushed without further requests. */
    private final Set<RequiredPermission> inUse = ConcurrentHashMap.newKeySet();

    private volatile @Nullable Caller caller;
    private long reviewedIndex;
    private int anonymousRequests;

    SecurityContext(Guard guard, InetSocketAddress peer) {
        this.guard = guard;
        this.peer = peer;
    }

    /** A context for the same peer that is not authenticated. */
    public SecurityContext anonymous() {
        return new SecurityContext(guard, peer);
    }

    public boolean isGuarded() {
        return guard.isEnforced();
    }

    public Catalog catalog() {
        return guard.catalog();
    }

    /** Null until the caller is authenticated. */
    public @Nullable String name() {
        Caller known = caller;
        return known == null ? null : known.name();
    }

    /** Checks a secret that the peer has sent. Throws {@code OVER_QUOTA} if its address has too many failed logins. */
    void identifyBy(String claimed, Supplier<@Nullable Caller> proof, String claim) {
        throttle().check(peer.getAddress(), claimed);
        Caller proved = proof.get();
        if (proved == null) {
            throttle().onFailure(peer.getAddress(), claimed);
        }
        identify(proved, claim);
    }

    /**
     * As {@link #identifyBy}, for a connection that signs with a secret key. Once it has proved that key, it skips the
     * login throttle: it takes no lock, and other callers' failures at its address do not affect it.
     *
     * @param fits whether the signature was made with that key
     */
    public void identifyByKey(String accessKey, Predicate<String> fits, String claim) {
        Catalog now = catalog();
        Caller known = caller;
        if (known != null
                && known.name().equals(accessKey)
                && known.isStillValid().test(now)) {
            identify(Authenticator.byKey(now, accessKey, fits), claim);
            return;
        }
        try {
            identifyBy(accessKey, () -> Authenticator.byKey(now, accessKey, fits), claim);
        } catch (SluiceException refusal) {
            // Clients take a quota for a reason to send again, and this is a reason to look at their keys.
            throw ErrorCode.UNAUTHENTICATED.exception(String.valueOf(refusal.getMessage()), refusal);
        }
    }

    LoginThrottle throttle() {
        return guard.throttle();
    }

    InetAddress address() {
        return peer.getAddress();
    }

    /**
     * Takes the result of an authentication, and throws if that is null.
     *
     * @param claim what was presented, as the start of a sentence, and without any secret
     */
    public void identify(@Nullable Caller proved, String claim) {
        if (proved == null) {
            throw refuse(ErrorCode.UNAUTHENTICATED, "", claim + " is wrong, or no longer valid.");
        }
        String before = name();
        if (before != null && !before.equals(proved.name())) {
            throw refuse(
                    ErrorCode.UNAUTHENTICATED, "", "A connection serves one user, and this one is '" + before + "'.");
        }
        caller = proved;
    }

    /** Throws {@code UNAUTHENTICATED} or {@code DENIED}, and sees to it that this is recorded. */
    public void check(RequiredPermission permission) {
        if (!isGuarded()) {
            return;
        }
        Catalog now = catalog();
        Caller known = caller;
        if (known == null || !known.isStillValid().test(now)) {
            throw unauthenticated();
        }
        if (permission instanceof RequiredPermission.CopiesOf copies) {
            copies.parts(now).forEach(this::check); // so that a refusal names the right that is missing
            return;
        }
        if (isOverlong(permission) || !Policy.allows(now, known, peer.getAddress(), permission)) {
            String subject = permission instanceof RequiredPermission.On on && !isOverlong(permission) ? on.name() : "";
            throw refuse(
                    ErrorCode.DENIED,
                    subject,
                    "'%s' may not %s.".formatted(known.name(), describe(now, known, permission)));
        }
        if (permission instanceof RequiredPermission.On on && on.right() == Right.CONSUME) {
            remember(permission);
        }
    }

    /** As {@link #check}, but it neither throws nor records a denial. */
    public boolean meets(RequiredPermission permission) {
        Caller known = caller;
        return !isGuarded() || (known != null && Policy.allows(catalog(), known, peer.getAddress(), permission));
    }

    public void check(List<RequiredPermission> permissions) {
        permissions.forEach(this::check);
    }

    /** For a message that was found by its place in the log. */
    public void checkMayRead(QueueKey queue) {
        check(RequiredPermission.toRead(catalog(), queue));
    }

    public SluiceException unauthenticated() {
        return refuse(
                ErrorCode.UNAUTHENTICATED, "", "Access is controlled here, and the request has no valid credentials.");
    }

    /** Call it before each request. */
    boolean hasTooManyAnonymousRequests() {
        return isGuarded() && caller == null && ++anonymousRequests > MAX_ANONYMOUS_REQUESTS;
    }

    /** Whether it has been allowed to consume. */
    public boolean isConsuming() {
        return !inUse.isEmpty();
    }

    /** False once its credentials, or a right under which it consumes, have been taken away. */
    public boolean isStillAuthorized() {
        Caller known = caller;
        Catalog now = catalog();
        if (known == null) {
            return true;
        }
        boolean changed = reviewedIndex != now.index();
        reviewedIndex = now.index();
        return known.isStillValid().test(now)
                && (!changed
                        || inUse.stream()
                                .allMatch(permission -> Policy.allows(now, known, peer.getAddress(), permission)));
    }

    /** As {@link Quotas#charge}. */
    public long charge(String topic, int messages, long bytes) {
        return guard.quotas().charge(catalog().access(), name(), topic, messages, bytes);
    }

    private void remember(RequiredPermission permission) {
        if (inUse.size() >= MAX_PERMISSIONS_IN_USE && !inUse.contains(permission)) {
            throw ErrorCode.LIMIT_REACHED.exception(
                    "One connection may use " + MAX_PERMISSIONS_IN_USE + " topics and groups.");
        }
        inUse.add(permission);
    }

    private String describe(Catalog now, Caller known, RequiredPermission permission) {
        User user = now.access().users().get(known.name());
        if (user != null && user.disabled()) {
            return "do anything while it is disabled";
        }
        boolean mayConnect = Policy.allows(now, known, peer.getAddress(), RequiredPermission.Rank.KNOWN);
        return mayConnect
                ? permission.describe()
                : "connect from " + peer.getAddress().getHostAddress();
    }

    private static boolean isOverlong(RequiredPermission permission) {
        return permission instanceof RequiredPermission.On on && on.name().length() > Limits.MAX_GROUP_NAME_LENGTH;
    }

    private SluiceException refuse(ErrorCode code, String subject, String sentence) {
        guard.denials().record(name(), peer, Text.escape(subject), sentence);
        return new SluiceException(code, sentence);
    }
}
