package io.sluice.catalog.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/**
 * The stored form of an API token. Its holder acts as its user.
 *
 * @param hash SHA-256 of the token, in hex
 */
public record Token(long id, String label, Secret hash, long expiresAtMs) {
    public static Secret hashOf(String token) {
        try {
            return new Secret(HexFormat.of()
                    .formatHex(MessageDigest.getInstance("SHA-256").digest(token.getBytes(UTF_8))));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
