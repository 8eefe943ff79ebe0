package io.sluice.security;

import static io.sluice.testing.Bounds.assertHolds;
import static io.sluice.testing.Bounds.assertRange;
import static io.sluice.testing.Bounds.many;
import static io.sluice.testing.Bounds.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.access.Right;
import io.sluice.catalog.access.Secret;
import io.sluice.catalog.access.User;
import io.sluice.catalog.command.Command;
import io.sluice.catalog.command.PutUser;
import io.sluice.catalog.command.Transition;
import io.sluice.catalog.command.UserEdit;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.cluster.ClusterSecret;
import io.sluice.testing.Stub;
import io.vertx.core.Context;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.WorkerExecutor;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SecurityLimitsTest {
    private static final InetSocketAddress PEER = new InetSocketAddress(InetAddress.getLoopbackAddress(), 4711);
    private static final Caller ADMIN = new Caller("admin", any -> true);

    private final AtomicLong nowMs = new AtomicLong();
    private final LoginThrottle guesses = new LoginThrottle(nowMs::get);
    private final Catalog catalog = withAdmin();
    private final AtomicInteger audited = new AtomicInteger();
    private final Guard guard = new Guard(
            true,
            Stub.of(
                    CatalogStore.class,
                    Map.of(
                            "current", none -> catalog,
                            "submit", command -> CompletableFuture.completedFuture(audited.incrementAndGet()))));

    @Test
    void passwords() {
        assertRange(10, 256, length -> Passwords.checkLength(text(length)));
    }

    @Test
    void guesses() throws IOException {
        assertHolds(5, number -> guesses.attempt(address(1), "admin"));
        assertHolds(50, number -> guesses.attempt(address(2), "user-" + number));

        nowMs.set(59_999);
        assertThatThrownBy(() -> guesses.attempt(address(1), "admin")).hasMessageContaining("in 1 s");
        nowMs.set(60_000);
        assertHolds(5, number -> guesses.attempt(address(1), "admin"));
    }

    @Test
    void guessingAddresses() throws IOException {
        assertHolds(5, number -> guesses.attempt(address(1), "admin"));
        for (int number = 2; number <= 10_000; number++) {
            guesses.attempt(address(number), "admin");
        }
        assertThatThrownBy(() -> guesses.attempt(address(1), "admin")).hasMessageContaining("Too many");

        guesses.attempt(address(10_001), "admin");

        assertHolds(5, number -> guesses.attempt(address(1), "admin"));
    }

    @Test
    void loginsAtOnce() {
        Logins logins = stalledLogins();

        assertHolds(
                16,
                number -> logins.checkPassword(
                        guard.newContext(new InetSocketAddress(address(number), 1)), "admin", "a password"));
    }

    @Test
    void loginsAtOnceFromOneAddress() {
        Logins logins = stalledLogins();

        assertHolds(8, number -> logins.checkPassword(guard.newContext(PEER), "user-" + number, "a password"));
    }

    @Test
    void anIpv6NetworkGuessesAsOne() {
        assertHolds(5, number -> guesses.attempt(InetAddress.getByName("fd00::" + (number + 1)), "admin"));
    }

    @Test
    void sessions() {
        Logins logins = stalledLogins();
        List<String> ids = many(32, number -> logins.begin(ADMIN, catalog));
        assertThat(logins.find(ids.get(0), catalog)).isNotNull();

        logins.begin(ADMIN, catalog);

        assertThat(logins.find(ids.get(0), catalog)).isNull();
        assertThat(logins.find(ids.get(1), catalog)).isNotNull();
    }

    @Test
    void auditedDenialsOfNobody() {
        IntStream.range(0, 3).forEach(number -> guard.denials().record(null, PEER, "", "Denial " + number + "."));

        assertThat(audited).hasValue(2);
    }

    @Test
    void auditedDenials() {
        IntStream.range(0, 61).forEach(number -> guard.denials().record("ada", PEER, "", "Denial " + number + "."));

        assertThat(audited).hasValue(60);
    }

    @Test
    void namesOnAConnection() {
        SecurityContext security = guard.newContext(PEER);
        security.identify(ADMIN, "The key");

        assertHolds(25_000, number -> security.check(RequiredPermission.topic(Right.CONSUME, "t" + number)));
    }

    @Test
    void secretFiles(@TempDir Path directory) {
        Path file = directory.resolve("secret");

        assertRange(32, 4096, bytes -> ClusterSecret.read(Files.writeString(file, text(bytes))));
    }

    /** Its passwords are never hashed. */
    private static Logins stalledLogins() {
        WorkerExecutor hasher = Stub.of(
                WorkerExecutor.class,
                Map.of("executeBlocking", job -> Promise.promise().future()));
        Vertx vertx = Stub.of(Vertx.class, Map.of("createSharedWorkerExecutor", name -> hasher));
        return new Logins(Stub.of(Context.class, Map.of("owner", none -> vertx)));
    }

    private static InetAddress address(int number) throws IOException {
        return InetAddress.getByAddress(new byte[] {127, 0, (byte) (number >> 8), (byte) number});
    }

    private static Catalog withAdmin() {
        UserEdit edit = new UserEdit(User.Role.ADMIN, null, null, Secret.random(), null);
        Command command = new PutUser("admin", PutUser.Mode.CREATE, edit, null, RequestContext.now("test", ""));
        return Catalog.EMPTY.apply(((Transition.Applied) command.applyTo(Catalog.EMPTY)).change());
    }
}
