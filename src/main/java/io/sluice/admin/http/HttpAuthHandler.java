package io.sluice.admin.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.config.TrustedProxies;
import io.sluice.security.Caller;
import io.sluice.security.Guard;
import io.sluice.security.Logins;
import io.sluice.security.SecurityContext;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.Base64;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Authenticates an HTTP request, and checks the permission that its route declares.
 *
 * @param sites null for the port of health and metrics, which is called by any name
 */
public record HttpAuthHandler(
        Guard guard,
        Logins logins,
        TrustedProxies proxies,
        @Nullable SiteCheck sites) {
    private static final long REVIEW_EVERY_MS = 500;

    /** Runs the action if the request may be made, and cuts off an answer that outlasts the right to it. */
    Future<Void> admit(Contract contract, Exchange http, Supplier<Future<Void>> action) {
        if (sites != null) {
            sites.check(http.request());
        }
        if (!guard.isEnforced()) {
            return action.get();
        }
        identify(http);
        http.requireThroughout(() -> contract.permission().of(http));
        return http.security().isConsuming() ? review(http, action.get()) : action.get();
    }

    private static Future<Void> review(Exchange http, Future<Void> answered) {
        Vertx vertx = http.vertx();
        long timer = vertx.setPeriodic(REVIEW_EVERY_MS, tick -> {
            if (!http.security().isStillAuthorized()) {
                http.request().connection().close();
            }
        });
        return answered.andThen(done -> vertx.cancelTimer(timer));
    }

    private void identify(Exchange http) {
        SecurityContext security = http.security();
        String header = http.header("Authorization");
        if (header == null) {
            String id = SessionCookie.find(http);
            Caller session = id == null ? null : logins.find(id, security.catalog());
            if (session != null) {
                security.identify(session, "The session");
            }
            return;
        }
        String[] parts = (header.strip() + " ").split(" +", 2);
        if (parts[0].equalsIgnoreCase("Basic")) {
            String pair = decode(parts[1].strip());
            int colon = pair.indexOf(':');
            String name =
                    pair.substring(0, Math.max(0, colon)); // without a colon it may be a secret, and is not logged
            logins.checkSecretKey(security, name, pair.substring(colon + 1));
        } else {
            logins.checkToken(security, parts[0].equalsIgnoreCase("Bearer") ? parts[1].strip() : "");
        }
    }

    private static String decode(String base64) {
        try {
            return new String(Base64.getDecoder().decode(base64), UTF_8);
        } catch (IllegalArgumentException notBase64) {
            return "";
        }
    }
}
