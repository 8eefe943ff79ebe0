package io.sluice.security;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.access.Secret;
import io.sluice.catalog.access.Token;
import io.sluice.catalog.access.User;
import io.sluice.model.ErrorCode;
import io.sluice.thread.MonotonicClock;
import io.sluice.wire.crypto.Hmac;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.WorkerExecutor;
import java.net.InetAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Checks passwords, keys and tokens for the HTTP API, and keeps the console's sessions in memory. For one event loop.
 */
public final class Logins {
    public static final Duration SESSION_LASTS = Duration.ofHours(12);

    static final int MAX_SESSIONS_PER_USER = 32;

    /** Passwords are hashed one at a time, so that guessing takes at most one core. */
    private static final int MAX_WAITING = 16;

    /** So that one address cannot fill the queue. */
    private static final int MAX_WAITING_FROM_ONE_ADDRESS = 8;

    private final WorkerExecutor hasher;

    /** By the hashes of their ids, oldest first. */
    private final Map<Secret, Caller> sessions = new LinkedHashMap<>();

    /** Where the passwords that are being checked came from. */
    private final List<InetAddress> waiting = new ArrayList<>();

    public Logins(Context context) {
        this.hasher = context.owner().createSharedWorkerExecutor("sluice-passwords", 1);
    }

    /** Completes, and authenticates the context as that user, if the password is correct. */
    public Future<Caller> checkPassword(SecurityContext security, String name, String password) {
        InetAddress from = security.address();
        if (waiting.size() >= MAX_WAITING || Collections.frequency(waiting, from) >= MAX_WAITING_FROM_ONE_ADDRESS) {
            throw ErrorCode.UNAVAILABLE.exception(
                    "Too many logins are in progress: the limit is %s, and %s from one address. Try again."
                            .formatted(MAX_WAITING, MAX_WAITING_FROM_ONE_ADDRESS));
        }
        security.throttle().attempt(from, name);
        Secret hash = passwordOf(security.catalog(), name);
        waiting.add(from);
        return hasher.executeBlocking(() -> Passwords.fits(password, hash), false)
                .andThen(done -> waiting.remove(from))
                .map(fits -> {
                    Caller caller = new Caller(name, later -> Objects.equals(hash, passwordOf(later, name)));
                    security.identify(fits ? caller : null, "The password for " + Authenticator.quoteClaimed(name));
                    security.throttle().onSuccess(from, name);
                    return caller;
                });
    }

    public void checkSecretKey(SecurityContext security, String name, String secretKey) {
        security.identifyBy(
                name,
                () -> Authenticator.byKey(security.catalog(), name, key -> Hmac.areEqual(key, secretKey)),
                "The secret key for " + Authenticator.quoteClaimed(name));
    }

    /** Failures are counted for the token's prefix, separately from those for the user's key. */
    public void checkToken(SecurityContext security, String token) {
        String owner = token.substring(0, token.lastIndexOf('.') + 1);
        security.identifyBy(owner, () -> Authenticator.byToken(security.catalog(), token), "The token");
    }

    /** Returns the session's id. It ends early if the user's password changes. */
    public String begin(Caller user, Catalog now) {
        sessions.values().removeIf(session -> !session.isStillValid().test(now));
        List<Secret> own = sessions.entrySet().stream()
                .filter(session -> session.getValue().name().equals(user.name()))
                .map(Map.Entry::getKey)
                .toList();
        if (own.size() >= MAX_SESSIONS_PER_USER) {
            sessions.remove(own.get(0));
        }
        String id = Secret.random().text();
        Secret key = Token.hashOf(id);
        long endsAtMs = MonotonicClock.nowMs() + SESSION_LASTS.toMillis();
        Predicate<Catalog> lasts = later -> sessions.containsKey(key) && MonotonicClock.nowMs() < endsAtMs;
        sessions.put(key, new Caller(user.name(), lasts.and(user.isStillValid())));
        return id;
    }

    public @Nullable Caller find(String id, Catalog now) {
        Caller session = sessions.get(Token.hashOf(id));
        return session != null && session.isStillValid().test(now) ? session : null;
    }

    public void end(String id) {
        sessions.remove(Token.hashOf(id));
    }

    private static @Nullable Secret passwordOf(Catalog now, String name) {
        User user = now.access().users().get(name);
        return user == null ? null : user.password();
    }
}
