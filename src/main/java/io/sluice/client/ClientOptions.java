package io.sluice.client;

import io.sluice.client.internal.ClientSettings;
import io.sluice.client.internal.LibraryCheck;
import io.sluice.client.internal.Namespace;
import io.sluice.client.internal.net.Security;
import io.sluice.client.spi.ClientTracer;
import io.sluice.model.Address;
import io.sluice.wire.crypto.Pem;
import io.smallrye.common.annotation.CheckReturnValue;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * How a client finds and talks to its cluster. It is immutable: each method returns a changed copy, and throws at once
 * if its argument is out of range.
 *
 * <pre>{@code ClientOptions.of("10.0.0.1:9876;10.0.0.2:9876").clientId("billing-3")}</pre>
 */
public final class ClientOptions {
    /** A member's id is this and a suffix, and must fit {@code Limits.MAX_CLIENT_ID_LENGTH}. */
    private static final int MAX_CLIENT_ID_LENGTH = 200;

    private static final int MAX_KEY_LENGTH = 256;
    private static final long HOUR_MS = 3_600_000;

    private final ClientSettings now;

    private ClientOptions(ClientSettings settings) {
        this.now = settings;
    }

    /**
     * The default options.
     *
     * @param nameServers {@code HOST:PORT}, or several separated by {@code ;} or commas; the first one used is random
     */
    public static ClientOptions of(String nameServers) {
        LibraryCheck.require(); // every client begins here, and the options already use Vert.x
        String clientId = "sluice-" + ProcessHandle.current().pid();
        return new ClientOptions(new ClientSettings(
                Address.parseList(nameServers),
                clientId,
                30_000,
                10_000,
                10_000,
                Namespace.NONE,
                false,
                Security.NONE,
                null));
    }

    /** What audit entries and lists of members call this client. It need not be unique. By default, sluice-PID. */
    @CheckReturnValue
    public ClientOptions clientId(String id) {
        Preconditions.range("The length of clientId", id.length(), 1, MAX_CLIENT_ID_LENGTH);
        return with(next -> next.clientId = id);
    }

    /** How often a cached route is fetched again, besides after an error. 100 ms to an hour; 30 s by default. */
    @CheckReturnValue
    public ClientOptions routeRefreshInterval(Duration interval) {
        long ms = Preconditions.millis("routeRefreshInterval", interval, 100, HOUR_MS);
        return with(next -> next.routeRefreshMs = ms);
    }

    /** How long a server may take to answer before its connection is replaced. 100 ms to an hour; 10 s by default. */
    @CheckReturnValue
    public ClientOptions requestTimeout(Duration timeout) {
        long ms = Preconditions.millis("requestTimeout", timeout, 100, HOUR_MS);
        return with(next -> next.requestTimeoutMs = ms);
    }

    /**
     * How long closing waits for handlers, commits and sends. A rebalance waits as long for the handlers of a queue
     * that moves, and at least 5 s. Up to an hour; 10 s by default.
     */
    @CheckReturnValue
    public ClientOptions closeTimeout(Duration timeout) {
        long ms = Preconditions.millis("closeTimeout", timeout, 0, HOUR_MS);
        return with(next -> next.closeTimeoutMs = ms);
    }

    /**
     * Puts {@code NAME%} before the name of every topic and group, as RocketMQ's clients do, and takes it off in
     * results. By default there is none.
     */
    @CheckReturnValue
    public ClientOptions namespace(String name) {
        return with(next -> next.namespace = Namespace.of(name));
    }

    /** Whether it reports each send and delivery to the trace topic, for operators to see. By default, no. */
    @CheckReturnValue
    public ClientOptions traces(boolean on) {
        return with(next -> next.traces = on);
    }

    /**
     * Carries traces from senders to handlers, as {@code OpenTelemetryTracer} does. By default the client uses the
     * tracer of its Vert.x, if that has one.
     */
    @CheckReturnValue
    public ClientOptions tracer(ClientTracer tracer) {
        Objects.requireNonNull(tracer, "tracer");
        return with(next -> next.tracer = tracer);
    }

    /** The client's credentials, for a cluster with access control. The secret key never leaves this process. */
    @CheckReturnValue
    public ClientOptions credentials(String accessKey, String secretKey) {
        Preconditions.range("The length of accessKey", accessKey.length(), 1, MAX_KEY_LENGTH);
        Preconditions.range("The length of secretKey", secretKey.length(), 1, MAX_KEY_LENGTH);
        Security.Keys keys = new Security.Keys(accessKey, secretKey);
        return with(next -> next.security = new Security(keys, now.security().tls()));
    }

    /** Connects with TLS. A server's certificate must be for its address, from an authority that the JDK trusts. */
    @CheckReturnValue
    public ClientOptions tls() {
        return withTls(pem());
    }

    /** As {@link #tls}, trusting only the authorities in this PEM file, which is read now. */
    @CheckReturnValue
    public ClientOptions tlsTrusting(Path certificates) {
        try {
            return withTls(pem().trusting(certificates));
        } catch (IOException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    /** As {@link #tls}, with a certificate for servers that ask for one. Both PEM files are read now. */
    @CheckReturnValue
    public ClientOptions tlsCertificate(Path certificates, Path key) {
        try {
            return withTls(pem().showing(certificates, key));
        } catch (IOException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
    }

    @Override
    public String toString() {
        return now.toString();
    }

    ClientSettings settings() {
        return now;
    }

    private Pem pem() {
        return Objects.requireNonNullElse(now.security().tls(), Pem.NONE);
    }

    private ClientOptions withTls(Pem tls) {
        return with(next -> next.security = new Security(now.security().keys(), tls));
    }

    private ClientOptions with(Consumer<Draft> change) {
        Draft next = new Draft();
        change.accept(next);
        return new ClientOptions(new ClientSettings(
                next.nameServers,
                next.clientId,
                next.routeRefreshMs,
                next.requestTimeoutMs,
                next.closeTimeoutMs,
                next.namespace,
                next.traces,
                next.security,
                next.tracer));
    }

    /** The values of a copy, which begin as these are. */
    private final class Draft {
        List<Address> nameServers = now.nameServers();
        String clientId = now.clientId();
        long routeRefreshMs = now.routeRefreshMs();
        long requestTimeoutMs = now.requestTimeoutMs();
        long closeTimeoutMs = now.closeTimeoutMs();
        Namespace namespace = now.namespace();
        boolean traces = now.traces();
        Security security = now.security();

        @Nullable
        ClientTracer tracer = now.tracer();
    }
}
