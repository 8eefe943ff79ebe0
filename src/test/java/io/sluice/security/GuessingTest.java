package io.sluice.security;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.model.Address;
import io.sluice.testing.GuardedNode;
import io.sluice.testing.Http;
import io.sluice.testing.RawClient;
import io.sluice.wire.Body;
import io.sluice.wire.call.Authenticate;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.Challenge;
import io.sluice.wire.call.RecordBody;
import io.sluice.wire.frame.Frame;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each test has a node of its own, since all come from one address. */
class GuessingTest {
    @TempDir
    Path directory;

    @Test
    void guessesOnAllPortsCountTogetherAndStopNoConnectionThatIsIn() throws IOException {
        try (GuardedNode node = GuardedNode.start(directory);
                RawClient in = new RawClient(node.node().brokerPort());
                RawClient broker = new RawClient(node.node().brokerPort());
                RawClient namesrv = new RawClient(Address.parse(node.node().namesrvAddress()))) {
            String key = node.keyOf("owner");
            assertThat(send(in, "owner", key).code()).isZero();

            assertThat(send(broker, "owner", "a guess").remark()).contains("is wrong");
            assertThat(send(namesrv, "owner", "a guess").remark()).contains("is wrong");
            assertThat(authenticate(broker, "a guess").remark()).contains("is wrong");
            assertThat(authenticate(namesrv, "a guess").remark()).contains("is wrong");
            node.nobody()
                    .with("Authorization", GuardedNode.basic("owner", "a guess"))
                    .get("topics")
                    .expect(401);

            assertThat(send(broker, "owner", key).remark()).contains("Too many");
            assertThat(authenticate(namesrv, key).remark()).contains("Too many");
            node.as("owner").get("topics").expect(429);
            assertThat(send(in, "owner", key).code()).isZero();
            assertThat(send(broker, "admin", node.keyOf("admin")).code()).isZero();
            assertThat(send(broker, "owner", key).remark()).contains("Too many");
        }
    }

    @Test
    void behindATrustedProxyEachClientHasItsOwnGuessesAndItsOwnAddress() throws IOException {
        try (GuardedNode node = GuardedNode.start(directory, "adminTrustedProxies=127.0.0.1")) {
            guessThrough(node.nobody().with("X-Forwarded-For", "192.0.2.2, 192.0.2.1"));

            node.as("owner").with("X-Forwarded-For", "192.0.2.1").get("topics").expect(429);
            node.as("owner")
                    .with("X-Forwarded-For", "192.0.2.2")
                    .call("PATCH", "topics/orders", "{'description':'ours'}")
                    .expect(200);
            assertThat(node.admin().get("audit?action=change-topic").text("/items/0/address"))
                    .startsWith("192.0.2.2:");
        }
    }

    @Test
    void anyOtherPeerCannotSayWhoItIsAndTokensAreThrottledToo() throws IOException {
        try (GuardedNode node = GuardedNode.start(directory)) {
            guessThrough(node.nobody().with("X-Forwarded-For", "192.0.2.1"));
            node.as("owner").with("X-Forwarded-For", "192.0.2.2").get("topics").expect(429);

            for (int guess = 0; guess <= LoginThrottle.MAX_FOR_ONE_NAME; guess++) {
                node.nobody()
                        .with("Authorization", "Bearer sluice-user.viewer." + guess)
                        .get("topics")
                        .expect(guess < LoginThrottle.MAX_FOR_ONE_NAME ? 401 : 429);
            }
        }
    }

    private static void guessThrough(Http http) {
        for (int guess = 0; guess < LoginThrottle.MAX_FOR_ONE_NAME; guess++) {
            http.with("Authorization", GuardedNode.basic("owner", "a guess"))
                    .get("topics")
                    .expect(401);
        }
    }

    private static Frame send(RawClient client, String user, String key) throws IOException {
        return client.call(GuardedNode.signed(client.sendRequest("orders", 0, new byte[1]), user, key));
    }

    private static Frame authenticate(RawClient client, String key) throws IOException {
        Challenge challenge = RecordBody.reader(Challenge.class)
                .apply(client.call(Call.CHALLENGE, Body.EMPTY).body());
        return client.call(Call.AUTHENTICATE, new Authenticate("owner", challenge.proofWith(key)));
    }
}
