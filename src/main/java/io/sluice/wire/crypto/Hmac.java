package io.sluice.wire.crypto;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Arrays;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Keyed hashes, of the kinds that every JDK has. */
public final class Hmac {
    private Hmac() {}

    /** Only because RocketMQ's clients sign with it. */
    public static Mac sha1(String key) {
        return of("HmacSHA1", key);
    }

    public static byte[] sha256(String key, byte[]... parts) {
        Mac mac = of("HmacSHA256", key);
        Arrays.stream(parts).forEach(mac::update);
        return mac.doFinal();
    }

    /** It takes as long whichever character differs. */
    public static boolean areEqual(String one, String other) {
        return MessageDigest.isEqual(one.getBytes(UTF_8), other.getBytes(UTF_8));
    }

    private static Mac of(String algorithm, String key) {
        try {
            Mac mac = Mac.getInstance(algorithm);
            mac.init(new SecretKeySpec(key.getBytes(UTF_8), algorithm));
            return mac;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
