package io.sluice.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.config.FileText;
import io.sluice.wire.crypto.Hmac;
import io.sluice.wire.crypto.Pem;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.PfxOptions;
import io.vertx.core.net.TCPSSLOptions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Set;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;

/**
 * The shared secret with which nodes authenticate each other. Every node derives the same key and certificate from it,
 * and uses mutual TLS in which it trusts only that certificate.
 */
public final class ClusterSecret {
    /** Anyone who reaches a port gets the public key, and can test guesses against it offline. */
    static final int MIN_LENGTH = 32;

    private static final int MAX_BYTES = 4096;

    /** The store never leaves this process. */
    private static final String STORE_PASSWORD = "in-memory";

    private final String secret;
    private final Buffer store;
    private final SSLContext tls;

    private ClusterSecret(String secret) throws GeneralSecurityException, IOException {
        this.secret = secret;
        KeyStore keys = SelfSigned.store(derive("tls"), STORE_PASSWORD.toCharArray());
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        keys.store(bytes, STORE_PASSWORD.toCharArray());
        store = Buffer.buffer(bytes.toByteArray());
        KeyManagerFactory own = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        own.init(keys, STORE_PASSWORD.toCharArray());
        TrustManagerFactory trusted = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trusted.init(keys);
        tls = new Pem(own, trusted).toContext();
    }

    /** Surrounding white space and a byte order mark are ignored. */
    public static ClusterSecret read(Path file) throws IOException {
        String text;
        try {
            text = FileText.read(file, MAX_BYTES).strip();
        } catch (IOException e) {
            throw new IOException("clusterSecretFile %s cannot be read. %s.".formatted(file, e.getMessage()), e);
        }
        if (FileText.isUndecoded(text)) {
            throw new IOException("clusterSecretFile " + file + " " + FileText.UNDECODED);
        }
        if (text.length() < MIN_LENGTH) {
            throw new IOException("clusterSecretFile %s must hold at least %s characters, as from: openssl rand -hex 32"
                    .formatted(file, MIN_LENGTH));
        }
        try {
            return new ClusterSecret(text);
        } catch (GeneralSecurityException e) {
            throw new IOException("This JDK cannot make the cluster's key: " + e, e);
        }
    }

    /** Derives 32 bytes from the secret. They differ for each purpose. */
    public byte[] derive(String purpose, byte... content) {
        return Hmac.sha256(secret, (purpose + "\0").getBytes(UTF_8), content);
    }

    /** Returns once the TLS handshake has shown that the peer has the secret too. */
    public Socket secure(Socket plain, boolean asClient) throws IOException {
        // Without a host, no session is resumed, and each connection proves the secret anew.
        SSLSocket socket = (SSLSocket) tls.getSocketFactory().createSocket(plain, null, -1, true);
        socket.setEnabledProtocols(new String[] {"TLSv1.3"});
        socket.setUseClientMode(asClient);
        socket.setNeedClientAuth(true);
        socket.startHandshake();
        return socket;
    }

    /**
     * For either end of a connection between nodes. A server must also require a certificate of its clients. Vert.x
     * passes the event bus's options through JSON, which a PKCS#12 store survives and a key manager would not.
     */
    public void secure(TCPSSLOptions options) {
        PfxOptions keys = new PfxOptions().setValue(store).setPassword(STORE_PASSWORD);
        options.setSsl(true)
                .setEnabledSecureTransportProtocols(Set.of("TLSv1.3"))
                .setKeyCertOptions(keys)
                .setTrustOptions(keys);
    }
}
