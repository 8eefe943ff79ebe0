package io.sluice.security;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.access.Secret;
import io.sluice.catalog.access.SendToken;
import io.sluice.catalog.access.Token;
import io.sluice.catalog.access.User;
import io.sluice.model.Text;
import io.sluice.wire.crypto.Hmac;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds the owner of a key or a token. Each method returns null for invalid credentials, and never says why. */
public final class Authenticator {
    private static final String USER_TOKEN = "sluice-user.";
    private static final String TOPIC_TOKEN = "sluice-topic.";

    private static final int SHOWN_LENGTH = 20;

    private Authenticator() {}

    /** A token begins with its owner's name, so that it is found with one look-up, and is recognised if it leaks. */
    public static Secret newUserToken(String user) {
        return new Secret(USER_TOKEN + user + "." + Secret.random().text());
    }

    public static Secret newSendToken(String topic) {
        return new Secret(TOPIC_TOKEN + topic + "." + Secret.random().text());
    }

    /** For the log. A name that was refused may be a key or a token in the wrong place, so a long one is cut. */
    public static String quoteClaimed(String name) {
        return Text.quote(name.length() <= SHOWN_LENGTH ? name : name.substring(0, SHOWN_LENGTH) + "...");
    }

    /** {@code fits} is whether the caller has shown that it knows this secret key. */
    public static @Nullable Caller byKey(Catalog now, String accessKey, Predicate<String> fits) {
        for (Secret key : keysOf(now, accessKey)) {
            if (fits.test(key.text())) {
                return new Caller(accessKey, later -> keysOf(later, accessKey).contains(key));
            }
        }
        return null;
    }

    public static @Nullable Caller byToken(Catalog now, String token) {
        int nameAt = token.indexOf('.') + 1;
        String name = token.substring(nameAt, Math.max(nameAt, token.lastIndexOf('.')));
        if (token.startsWith(TOPIC_TOKEN)) {
            return byKey(now, Caller.HOLDER_OF + name, key -> Hmac.areEqual(key, token));
        }
        Secret hash = Token.hashOf(token);
        Caller caller =
                new Caller(name, later -> hasToken(later.access().users().get(name), hash));
        return caller.isStillValid().test(now) ? caller : null;
    }

    private static boolean hasToken(@Nullable User user, Secret hash) {
        long nowMs = System.currentTimeMillis();
        return user != null
                && user.tokens().stream().anyMatch(token -> token.hash().equals(hash) && nowMs < token.expiresAtMs());
    }

    private static List<Secret> keysOf(Catalog now, String accessKey) {
        if (accessKey.startsWith(Caller.HOLDER_OF)) {
            String topic = accessKey.substring(Caller.HOLDER_OF.length());
            SendToken token = now.access().sendTokens().get(topic);
            return token == null
                    ? List.of()
                    : token.validAt(
                            System.currentTimeMillis(),
                            sponsor -> Policy.stillAllows(now, sponsor, RequiredPermission.toMakeSendToken(topic)));
        }
        User user = now.access().users().get(accessKey);
        return user == null ? List.of() : List.of(user.secretKey());
    }
}
