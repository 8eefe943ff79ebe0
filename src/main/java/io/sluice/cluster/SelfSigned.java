package io.sluice.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.SecureRandom;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.ECGenParameterSpec;
import java.security.spec.NamedParameterSpec;
import java.util.Arrays;
import java.util.HexFormat;
import javax.security.auth.x500.X500Principal;

/**
 * Keys with certificates of their own. The JDK has no public way to make a certificate, so the few fields that X.509
 * requires are written here, in DER.
 */
public final class SelfSigned {
    private static final String ALGORITHM = "Ed25519";
    private static final int INTEGER = 0x02;
    private static final int BIT_STRING = 0x03;
    private static final int UTC_TIME = 0x17;
    private static final int GENERALIZED_TIME = 0x18;
    private static final int SEQUENCE = 0x30;

    /** A sequence with the object identifier 1.3.101.112. */
    private static final String ED25519_ID = "300506032b6570";

    /** A sequence with the object identifier 1.2.840.10045.4.3.2. */
    private static final String ECDSA_SHA256_ID = "300a06082a8648ce3d040302";

    private SelfSigned() {}

    /** A new P-256 key, which every TLS library takes. */
    public static KeyStore.PrivateKeyEntry random() throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(new ECGenParameterSpec("secp256r1"));
        KeyPair pair = generator.generateKeyPair();
        return new KeyStore.PrivateKeyEntry(
                pair.getPrivate(), new Certificate[] {certificateOf(pair, "SHA256withECDSA", ECDSA_SHA256_ID)});
    }

    /** An Ed25519 key, which is the same wherever it is made from these 32 bytes. */
    static KeyStore store(byte[] seed, char[] password) throws GeneralSecurityException, IOException {
        KeyPair pair = pairOf(seed);
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        store.setKeyEntry(
                "cluster", pair.getPrivate(), password, new Certificate[] {certificateOf(pair, ALGORITHM, ED25519_ID)});
        return store;
    }

    /** An Ed25519 private key is 32 random bytes, and only the generator works out its public half. */
    private static KeyPair pairOf(byte[] seed) throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance(ALGORITHM);
        generator.initialize(NamedParameterSpec.ED25519, new SecureRandom() {
            @Override
            public void nextBytes(byte[] bytes) {
                System.arraycopy(seed, 0, bytes, 0, bytes.length);
            }
        });
        return generator.generateKeyPair();
    }

    private static Certificate certificateOf(KeyPair pair, String signature, String signatureId)
            throws GeneralSecurityException {
        byte[] algorithm = HexFormat.of().parseHex(signatureId);
        byte[] name = new X500Principal("CN=sluice").getEncoded();
        byte[] always = der(
                SEQUENCE,
                der(UTC_TIME, "700101000000Z".getBytes(UTF_8)),
                der(GENERALIZED_TIME, "99991231235959Z".getBytes(UTF_8)));
        byte[] serial = der(INTEGER, new byte[] {1});
        byte[] content = der(
                SEQUENCE,
                serial,
                algorithm,
                name,
                always,
                name,
                pair.getPublic().getEncoded());
        Signature signer = Signature.getInstance(signature);
        signer.initSign(pair.getPrivate());
        signer.update(content);
        byte[] whole = der(SEQUENCE, content, algorithm, der(BIT_STRING, new byte[] {0}, signer.sign()));
        return CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(whole));
    }

    /** For up to 65,535 bytes. */
    private static byte[] der(int tag, byte[]... parts) {
        int length = Arrays.stream(parts).mapToInt(part -> part.length).sum();
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.write(tag);
        if (length > 0xff) {
            out.write(0x82);
            out.write(length >> 8);
        } else if (length >= 0x80) {
            out.write(0x81);
        }
        out.write(length);
        Arrays.stream(parts).forEach(out::writeBytes);
        return out.toByteArray();
    }
}
