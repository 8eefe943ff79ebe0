package io.sluice.security;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.access.Right;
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
 * The other end of one connection, or of one HTTP request. Every check is against the catalog as it is then. While
 * access is not controlled, all of them pass. Any thread may check; the rest is for the connection's event loop.
 */
public final class SecurityContext {
    /** Above the groups and subscriptions that one client may have. */
    static final int MAX_LASTING_NEEDS = 25_000;

    private static final int MAX_REQUESTS_AS_NOBODY = 256;

    private final Guard guard;
    private final InetSocketAddress peer;

    /** Messages go on flowing on the strength of these, without any further request. */
    private final Set<RequiredPermission> lasting = ConcurrentHashMap.newKeySet();

    private volatile @Nullable Caller caller;
    private long reviewedIndex;
    private int requestsAsNobody;

    SecurityContext(Guard guard, InetSocketAddress peer) {
        this.guard = guard;
        this.peer = peer;
    }

    /** The same peer, before it had proved anything. */
    public SecurityContext asStranger() {
        return new SecurityContext(guard, peer);
    }

    public boolean isGuarded() {
        return guard.isEnforced();
    }

    public Catalog catalog() {
        return guard.catalog();
    }

    /** Null until it has proved one. */
    public @Nullable String name() {
        Caller known = caller;
        return known == null ? null : known.name();
    }

    /** Checks a secret that the peer has sent, unless it has been guessing: that throws {@code OVER_QUOTA}. */
    void identifyBy(String claimed, Supplier<@Nullable Caller> proof, String claim) {
        guesses().check(peer.getAddress(), claimed);
        Caller proved = proof.get();
        if (proved == null) {
            guesses().onFailure(peer.getAddress(), claimed);
        }
        identify(proved, claim);
    }

    /**
     * As {@link #identifyBy}, for a connection that signs with a secret key. One that has proved this key already has
     * nothing to guess, so it takes no lock, and the guesses of others at its address do not stop it.
     *
     * @param fits whether the signature was made with that key
     */
    public void identifyByKey(String accessKey, Predicate<String> fits, String claim) {
        Catalog now = catalog();
        Caller known = caller;
        if (known != null
                && known.name().equals(accessKey)
                && known.isStillProved().test(now)) {
            identify(Authenticator.byKey(now, accessKey, fits), claim);
            return;
        }
        try {
            identifyBy(accessKey, () -> Authenticator.byKey(now, accessKey, fits), claim);
        } catch (SluiceException refusal) {
            // Clients take a quota for a reason to send again, and this is a reason to look at their keys.
            throw new SluiceException(ErrorCode.UNAUTHENTICATED, String.valueOf(refusal.getMessage()), refusal);
        }
    }

    LoginThrottle guesses() {
        return guard.guesses();
    }

    InetAddress address() {
        return peer.getAddress();
    }

    /**
     * Takes the result of a proof, and throws if that is null.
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
    public void check(RequiredPermission need) {
        if (!isGuarded()) {
            return;
        }
        Catalog now = catalog();
        Caller known = caller;
        if (known == null || !known.isStillProved().test(now)) {
            throw unknown();
        }
        if (need instanceof RequiredPermission.CopiesOf copies) {
            copies.parts(now).forEach(this::check); // so that a refusal names the right that is missing
            return;
        }
        if (isOverlong(need) || !Policy.allows(now, known, peer.getAddress(), need)) {
            String subject = need instanceof RequiredPermission.On on && !isOverlong(need) ? on.name() : "";
            throw refuse(
                    ErrorCode.DENIED, subject, "'%s' may not %s.".formatted(known.name(), describe(now, known, need)));
        }
        if (need instanceof RequiredPermission.On on && on.right() == Right.CONSUME) {
            remember(need);
        }
    }

    /** As {@link #check}, where nothing was asked for, and so nothing is denied. */
    public boolean meets(RequiredPermission need) {
        Caller known = caller;
        return !isGuarded() || (known != null && Policy.allows(catalog(), known, peer.getAddress(), need));
    }

    public void check(List<RequiredPermission> needs) {
        needs.forEach(this::check);
    }

    /** For a message that was found by its place in the log. */
    public void checkMayRead(QueueKey queue) {
        check(RequiredPermission.toRead(catalog(), queue));
    }

    public SluiceException unknown() {
        return refuse(
                ErrorCode.UNAUTHENTICATED, "", "Access is controlled here, and the request has no valid credentials.");
    }

    /** Call it before each request. */
    boolean hasAskedTooOftenAsNobody() {
        return isGuarded() && caller == null && ++requestsAsNobody > MAX_REQUESTS_AS_NOBODY;
    }

    /** Whether it has been allowed to consume. */
    public boolean isConsuming() {
        return !lasting.isEmpty();
    }

    /** False once its credentials, or a right under which it consumes, have been taken away. */
    public boolean isStillWelcome() {
        Caller known = caller;
        Catalog now = catalog();
        if (known == null) {
            return true;
        }
        boolean changed = reviewedIndex != now.index();
        reviewedIndex = now.index();
        return known.isStillProved().test(now)
                && (!changed || lasting.stream().allMatch(need -> Policy.allows(now, known, peer.getAddress(), need)));
    }

    /** As {@link Quotas#charge}. */
    public long charge(String topic, int messages, long bytes) {
        return guard.quotas().charge(catalog().access(), name(), topic, messages, bytes);
    }

    private void remember(RequiredPermission need) {
        if (lasting.size() >= MAX_LASTING_NEEDS && !lasting.contains(need)) {
            throw new SluiceException(
                    ErrorCode.LIMIT_REACHED, "One connection may use " + MAX_LASTING_NEEDS + " topics and groups.");
        }
        lasting.add(need);
    }

    private String describe(Catalog now, Caller known, RequiredPermission need) {
        boolean mayConnect = Policy.allows(now, known, peer.getAddress(), RequiredPermission.Rank.KNOWN);
        return mayConnect
                ? need.describe()
                : "connect from " + peer.getAddress().getHostAddress();
    }

    private static boolean isOverlong(RequiredPermission need) {
        return need instanceof RequiredPermission.On on && on.name().length() > Limits.MAX_GROUP_NAME_LENGTH;
    }

    private SluiceException refuse(ErrorCode code, String subject, String sentence) {
        guard.denials().record(name(), peer, Text.escape(subject), sentence);
        return new SluiceException(code, sentence);
    }
}
