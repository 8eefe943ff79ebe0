package io.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.testing.GuardedNode;
import io.sluice.testing.Http;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UserImportTest {
    private static final String FILE = """
            globalWhiteRemoteAddresses:
              - 10.10.103.*
            accounts:
              - accessKey: shop
                secretKey: 12345678
                whiteRemoteAddress:
                admin: false
                defaultTopicPerm: PUB|SUB
                defaultGroupPerm: DENY
                topicPerms:
                  - orders=PUB
                  - payroll=DENY
                groupPerms:
                  - billing=PUB|SUB
              - accessKey: operator
                secretKey: "a secret: with a colon"
                whiteRemoteAddress: 192.168.1.*
                admin: true
            """;

    @Test
    void theAccountsMayDoWhatTheyCouldInRocketMq(@TempDir Path directory) throws IOException {
        try (GuardedNode node = GuardedNode.start(directory)) {
            Cli cli = Cli.to(node.node());
            String credentials = directory.resolve("admin.credentials").toString();
            assertThat(cli.pipe(FILE, "user import -").expect(1).err()).contains("--credentials");
            assertThat(cli.pipe(FILE.replace("12345678", "short"), "user import - --credentials", credentials)
                            .expect(1)
                            .err())
                    .contains("Nothing was imported", "secretKey");
            node.admin().get("users/operator").expect(404);

            Cli.Result first =
                    cli.pipe(FILE, "user import - --credentials", credentials).expect(0);
            Cli.Result again =
                    cli.pipe(FILE, "user import - --credentials", credentials).expect(0);

            assertThat(first.err()).contains("globalWhiteRemoteAddresses", "whiteRemoteAddress of 'operator'");
            assertThat(again.out()).contains("Updated shop");
            Http shop = node.nobody().with("Authorization", GuardedNode.basic("shop", "12345678"));
            shop.post("topics/orders/messages", "{'body':'x'}").expect(200);
            shop.get("topics/orders/messages?queue=0").expect(403);
            shop.post("topics/payroll/messages", "{'body':'x'}").expect(403);
            shop.post("topics/new/messages", "{'body':'x'}").expect(200);
            shop.post("groups/billing/subscriptions/new/receive", "{}").expect(200);
            shop.post("groups/any/subscriptions/new/receive", "{}").expect(403);
            node.nobody()
                    .with("Authorization", GuardedNode.basic("operator", "a secret: with a colon"))
                    .get("audit")
                    .expect(200);
        }
    }

    @Test
    void whatIsTakenInMeansWhatWasTypedOrIsNamed(@TempDir Path directory) throws IOException {
        try (GuardedNode node = GuardedNode.start(directory)) {
            Cli cli = Cli.to(node.node());
            String command = "user import - --credentials " + directory.resolve("admin.credentials");
            for (String secret :
                    List.of("0123456701", "2024_0815", "0x1234abcd", "12345.67800", "+12345678", "1234567e10")) {
                cli.pipe("accounts:\n- accessKey: 007\n  secretKey: " + secret, command)
                        .expect(0);
                node.nobody()
                        .with("Authorization", GuardedNode.basic("007", secret))
                        .get("topics")
                        .expect(200);
            }
            String account = "accounts:\n- accessKey: shop\n  secretKey: 12345678\n";

            String twice = account + "  topicPerms: [a=PUB, a=DENY]\nglobalWhiteRemoteAddresses: 10.0.0.1\nmore: 1";
            assertThat(cli.pipe(twice, command).expect(0).err())
                    .contains("'a' twice", "globalWhite", "'more' is left out");
            node.nobody()
                    .with("Authorization", GuardedNode.basic("shop", "12345678"))
                    .post("topics/a/messages", "{'body':'x'}")
                    .expect(403);
            assertThat(cli.pipe(account + "  defaultTopicPerm: [PUB]", command)
                            .expect(2)
                            .err())
                    .contains("defaultTopicPerm must be one value");
            assertThat(cli.pipe(account.replace("12345678", "!first second-half"), command)
                            .expect(2)
                            .err())
                    .contains("line 3", "in quotes")
                    .doesNotContain("first");
        }
    }

    @Test
    void messagesAreImportedBetweenClustersThatBothAskForKeys(@TempDir Path directory) throws IOException {
        try (GuardedNode from = GuardedNode.start(directory.resolve("from"));
                GuardedNode to = GuardedNode.start(directory.resolve("to"))) {
            from.admin()
                    .post("topics/old/messages", "{'body':'kept','queue':0}")
                    .expect(200);

            Cli.to(to.node())
                    .ok(
                            "import --topics old --from " + from.node().namesrvAddress(),
                            "--from-credentials=" + directory.resolve("from/admin.credentials"),
                            "--credentials=" + directory.resolve("to/admin.credentials"));

            assertThat(to.admin().get("topics/old/messages?queue=0").text("/items/0/body"))
                    .isEqualTo("kept");
        }
    }
}
