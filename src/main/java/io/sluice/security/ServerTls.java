package io.sluice.security;

import io.netty.handler.ssl.ApplicationProtocolConfig;
import io.netty.handler.ssl.ApplicationProtocolNames;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import io.sluice.cluster.SelfSigned;
import io.sluice.config.ClientCertificates;
import io.sluice.config.FileWatch;
import io.sluice.config.Keys;
import io.sluice.config.Settings;
import io.sluice.config.TlsMode;
import io.sluice.thread.Threads;
import io.sluice.wire.crypto.Pem;
import io.sluice.wire.server.ConnectionLimiter;
import io.vertx.core.http.ClientAuth;
import io.vertx.core.net.ServerSSLOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A node's certificate, which it reads again when the files change. Open connections keep the one they had. */
public final class ServerTls implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ServerTls.class);
    private static final long LOOK_EVERY_MS = 400;

    private record Loaded(SslContext forFrames, ServerSSLOptions forHttp) {}

    private final Path certificates;
    private final Path key;
    private final @Nullable Path authorities;
    private final ClientCertificates asked;
    private final boolean isRequired;
    private final List<Runnable> listeners = new CopyOnWriteArrayList<>();
    private final ScheduledThreadPoolExecutor timer;
    private final ScheduledFuture<?> looking;
    private volatile Loaded loaded;
    private boolean firstLook = true;

    private ServerTls(Settings settings, TlsMode mode) throws IOException {
        certificates = settings.get(Keys.TLS_CERT_PATH);
        key = settings.get(Keys.TLS_KEY_PATH);
        authorities = settings.find(Keys.TLS_TRUST_CERT_PATH).orElse(null);
        asked = settings.get(Keys.TLS_CLIENT_AUTH);
        isRequired = mode == TlsMode.ENFORCING;
        loaded = load(certificates, key, authorities, asked);
        List<FileWatch> files = Stream.of(certificates, key, authorities)
                .filter(Objects::nonNull)
                .map(FileWatch::new)
                .toList();
        timer = Threads.timer("sluice-certificates");
        looking = timer.scheduleWithFixedDelay(() -> look(files), 0, LOOK_EVERY_MS, TimeUnit.MILLISECONDS);
    }

    /** Null if the settings ask for no TLS. */
    public static @Nullable ServerTls start(Settings settings) throws IOException {
        TlsMode mode = settings.find(Keys.TLS_MODE).orElse(TlsMode.ENFORCING);
        return mode == TlsMode.DISABLED || settings.find(Keys.TLS_CERT_PATH).isEmpty()
                ? null
                : new ServerTls(settings, mode);
    }

    /** With a new key that nobody has signed. It hides traffic from listeners, and proves nothing. It blocks. */
    public static SslContext selfSigned() throws GeneralSecurityException, IOException {
        KeyStore.PrivateKeyEntry own = SelfSigned.random();
        return offeringHttp2(SslContextBuilder.forServer(own.getPrivateKey(), (X509Certificate) own.getCertificate()))
                .build();
    }

    public ConnectionLimiter.Tls forFrames() {
        return new ConnectionLimiter.Tls(() -> loaded.forFrames(), isRequired);
    }

    public ServerSSLOptions forHttp() {
        return loaded.forHttp();
    }

    /** It runs on this class's thread. */
    public void onRenewal(Runnable listener) {
        listeners.add(listener);
    }

    @Override
    public void close() {
        looking.cancel(false);
        timer.shutdown();
    }

    /** A watch also reports its file once at the start, which covers an edit made while the node was starting. */
    private void look(List<FileWatch> files) {
        if (files.stream().map(FileWatch::hasChanged).toList().contains(true)) {
            try {
                loaded = load(certificates, key, authorities, asked);
                listeners.forEach(Runnable::run);
                if (firstLook) {
                    LOG.debug("New connections get {}", certificates);
                } else {
                    LOG.info("New connections get {}", certificates);
                }
            } catch (IOException e) {
                LOG.error("The former certificate stays in use. {}", e.getMessage());
            }
            firstLook = false;
        }
    }

    private static Loaded load(Path certificates, Path key, @Nullable Path authorities, ClientCertificates asked)
            throws IOException {
        Pem pem = (authorities == null ? Pem.NONE : Pem.NONE.trusting(authorities)).showing(certificates, key);
        SslContext frames = offeringHttp2(SslContextBuilder.forServer(pem.own()))
                .trustManager(pem.trusted())
                .clientAuth(io.netty.handler.ssl.ClientAuth.valueOf(asked.name()))
                .build();
        ClientAuth ofHttp = switch (asked) {
            case NONE -> ClientAuth.NONE;
            case OPTIONAL -> ClientAuth.REQUEST;
            case REQUIRE -> ClientAuth.REQUIRED;
        };
        return new Loaded(frames, pem.applyTo(new ServerSSLOptions().setClientAuth(ofHttp)));
    }

    /** gRPC's clients insist on negotiating it. Other clients name no protocol. */
    private static SslContextBuilder offeringHttp2(SslContextBuilder builder) {
        return builder.sslProvider(SslProvider.JDK)
                .applicationProtocolConfig(new ApplicationProtocolConfig(
                        ApplicationProtocolConfig.Protocol.ALPN,
                        ApplicationProtocolConfig.SelectorFailureBehavior.NO_ADVERTISE,
                        ApplicationProtocolConfig.SelectedListenerFailureBehavior.ACCEPT,
                        ApplicationProtocolNames.HTTP_2));
    }
}
