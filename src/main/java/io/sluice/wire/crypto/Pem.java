package io.sluice.wire.crypto;

import io.sluice.model.Address;
import io.sluice.model.Text;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.KeyCertOptions;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.SSLOptions;
import io.vertx.core.net.TrustOptions;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509KeyManager;
import org.jspecify.annotations.Nullable;

/**
 * The keys and trusted certificates of one side of a TLS connection, as read from PEM files.
 *
 * @param own its certificate and key; null if it shows none
 * @param trusted null stands for the authorities that the JDK trusts
 */
public record Pem(@Nullable KeyManagerFactory own, @Nullable TrustManagerFactory trusted) {
    public static final Pem NONE = new Pem(null, null);

    private static final int MAX_FILE_BYTES = 4 << 20;

    /** The key may be RSA or EC, and has no password. */
    public Pem showing(Path certificates, Path key) throws IOException {
        PemKeyCertOptions files =
                new PemKeyCertOptions().setCertValue(read(certificates)).setKeyValue(read(key));
        try {
            KeyManagerFactory keys = files.getKeyManagerFactory(null); // a Vert.x is needed only to read paths
            checkPair((X509KeyManager) keys.getKeyManagers()[0]);
            return new Pem(keys, trusted);
        } catch (Exception e) {
            throw new IOException(
                    "%s and %s are not a PEM certificate and its unencrypted key: %s"
                            .formatted(certificates, key, e.getMessage()),
                    e);
        }
    }

    public Pem trusting(Path certificates) throws IOException {
        InputStream file = new ByteArrayInputStream(read(certificates).getBytes());
        try {
            KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
            store.load(null, null);
            for (Certificate each : CertificateFactory.getInstance("X.509").generateCertificates(file)) {
                store.setCertificateEntry("authority-" + store.size(), each);
            }
            if (store.size() == 0) {
                throw new CertificateException("it is empty");
            }
            TrustManagerFactory authorities =
                    TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            authorities.init(store);
            return new Pem(own, authorities);
        } catch (GeneralSecurityException e) {
            throw new IOException(certificates + " does not hold PEM certificates: " + e.getMessage(), e);
        }
    }

    public <O extends SSLOptions> O applyTo(O options) {
        options.setKeyCertOptions(own == null ? null : KeyCertOptions.wrap(own));
        options.setTrustOptions(trusted == null ? null : TrustOptions.wrap(trusted));
        return options;
    }

    public SSLContext toContext() {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(
                    own == null ? null : own.getKeyManagers(),
                    trusted == null ? null : trusted.getTrustManagers(),
                    null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** For a blocking client. The server's certificate must be for that address. */
    public Socket secure(Socket plain, Address server) throws IOException {
        SSLSocket socket =
                (SSLSocket) toContext().getSocketFactory().createSocket(plain, server.host(), server.port(), true);
        SSLParameters parameters = socket.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        socket.setSSLParameters(parameters);
        return socket;
    }

    private static Buffer read(Path file) throws IOException {
        byte[] bytes;
        try (InputStream in = Files.newInputStream(file)) {
            bytes = in.readNBytes(MAX_FILE_BYTES + 1);
        } catch (IOException e) {
            throw new IOException(file + " cannot be read (" + e.getClass().getSimpleName() + ").", e);
        }
        if (bytes.length > MAX_FILE_BYTES) {
            throw new IOException(file + " is over the limit of " + Text.bytes(MAX_FILE_BYTES) + ".");
        }
        return Buffer.buffer(bytes);
    }

    /** Halfway through a renewal the two files are of different pairs, and no handshake would succeed. */
    private static void checkPair(X509KeyManager keys) throws GeneralSecurityException {
        String rsa = keys.chooseServerAlias("RSA", null, null);
        String alias = rsa != null ? rsa : keys.chooseServerAlias("EC", null, null);
        Signature trial = Signature.getInstance(rsa != null ? "SHA256withRSA" : "SHA256withECDSA");
        trial.initSign(keys.getPrivateKey(alias));
        byte[] signed = trial.sign();
        trial.initVerify(keys.getCertificateChain(alias)[0].getPublicKey());
        if (!trial.verify(signed)) {
            throw new GeneralSecurityException("the key is that of another certificate");
        }
    }
}
