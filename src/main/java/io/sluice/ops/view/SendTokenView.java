package io.sluice.ops.view;

import io.sluice.catalog.access.SendToken;
import io.sluice.security.Caller;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A topic's send token, without its secret.
 *
 * @param sponsor the user on whose rights it rests; null if it was made without access control
 * @param formerValidUntil while the one that it replaced still works
 */
public record SendTokenView(
        String topic,
        String accessKey,
        @Nullable String sponsor,
        @Nullable Instant formerValidUntil) {
    public static SendTokenView of(SendToken token) {
        boolean inGrace = token.former() != null && token.formerUntilMs() > System.currentTimeMillis();
        return new SendTokenView(
                token.topic(),
                Caller.HOLDER_OF + token.topic(),
                token.sponsor() == null ? null : token.sponsor().user(),
                inGrace ? Instant.ofEpochMilli(token.formerUntilMs()) : null);
    }
}
