package io.sluice.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.catalog.access.Secret;
import io.sluice.model.BadSetting;
import io.sluice.wire.crypto.Hmac;
import java.security.GeneralSecurityException;
import java.text.Normalizer;
import java.util.HexFormat;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import org.jspecify.annotations.Nullable;

/** Hashes passwords, as {@code pbkdf2-sha256$ROUNDS$SALT$HASH}. Each hash takes some tenths of a second. */
public final class Passwords {
    static final int MIN_LENGTH = 10;
    static final int MAX_LENGTH = 256;

    private static final int ROUNDS = 600_000;

    private Passwords() {}

    public static Secret hash(String password) {
        checkLength(password);
        return hash(password, ROUNDS, Secret.random().text());
    }

    static void checkLength(String password) {
        if (password.length() < MIN_LENGTH || password.length() > MAX_LENGTH) {
            throw new BadSetting("password", "must have %s to %s characters.".formatted(MIN_LENGTH, MAX_LENGTH));
        }
    }

    /** It takes as long without a hash, so that the time does not tell who is a user. */
    static boolean fits(String password, @Nullable Secret hash) {
        if (hash == null) {
            hash(password, ROUNDS, "none");
            return false;
        }
        String[] parts = hash.text().split("\\$", -1);
        return Hmac.areEqual(
                hash(password, Integer.parseInt(parts[1]), parts[2]).text(), hash.text());
    }

    private static Secret hash(String password, int rounds, String salt) {
        // The same letters can be typed as different code points.
        char[] letters = Normalizer.normalize(password, Normalizer.Form.NFKC).toCharArray();
        try {
            byte[] derived = SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
                    .generateSecret(new PBEKeySpec(letters, salt.getBytes(UTF_8), rounds, 256))
                    .getEncoded();
            return new Secret("pbkdf2-sha256$" + rounds + "$" + salt + "$"
                    + HexFormat.of().formatHex(derived));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
