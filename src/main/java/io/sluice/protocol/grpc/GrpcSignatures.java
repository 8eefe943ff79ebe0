package io.sluice.protocol.grpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.security.Authenticator;
import io.sluice.security.SecurityContext;
import io.sluice.wire.crypto.Hmac;
import io.vertx.core.MultiMap;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The {@code authorization} header. The SDKs sign only a date, whose form and zone differ, so it is not read. */
final class GrpcSignatures {
    /** Go and C++ put a region and a service after the key. */
    private static final Pattern FORM = Pattern.compile(
            "MQv2-HMAC-SHA1 Credential=([^/,]*)[^,]*, ?SignedHeaders=x-mq-date-time, ?Signature=(\\p{XDigit}{40})");

    private GrpcSignatures() {}

    /** Throws unless the call itself is signed, whatever came before it. */
    static void identify(MultiMap headers, SecurityContext security) {
        Matcher parts = FORM.matcher(Objects.requireNonNullElse(headers.get("authorization"), ""));
        String date = headers.get("x-mq-date-time");
        if (date == null || !parts.matches() || parts.group(1).isEmpty()) {
            throw security.unauthenticated();
        }
        byte[] signature = HexFormat.of().parseHex(parts.group(2));
        security.identifyByKey(
                parts.group(1),
                key -> MessageDigest.isEqual(Hmac.sha1(key).doFinal(date.getBytes(UTF_8)), signature),
                "The signature of " + Authenticator.quoteClaimed(parts.group(1)));
    }
}
