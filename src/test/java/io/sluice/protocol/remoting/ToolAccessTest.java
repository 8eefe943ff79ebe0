package io.sluice.protocol.remoting;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.sluice.testing.GuardedNode;
import io.sluice.testing.Http;
import io.sluice.wire.OffsetId;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import org.apache.rocketmq.acl.common.AclClientRPCHook;
import org.apache.rocketmq.acl.common.SessionCredentials;
import org.apache.rocketmq.client.impl.MQClientAPIImpl;
import org.apache.rocketmq.common.TopicConfig;
import org.apache.rocketmq.remoting.protocol.body.AclInfo;
import org.apache.rocketmq.remoting.protocol.body.UserInfo;
import org.apache.rocketmq.tools.admin.DefaultMQAdminExt;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** RocketMQ 5's commands for users and ACLs, and the rights that its tools need. */
class ToolAccessTest {
    private static final String KEY = "a-long-secret";

    @TempDir
    static Path directory;

    private static GuardedNode guarded;
    private static String broker;
    private static DefaultMQAdminExt admin;

    @BeforeAll
    static void start() throws Exception {
        guarded = GuardedNode.start(directory, "flushDiskType=ASYNC_FLUSH");
        broker = guarded.node().node().brokerAddress().toString();
        Properties first = guarded.first();
        admin = toolOf(first.getProperty("accessKey"), first.getProperty("secretKey"));
    }

    @AfterAll
    static void stop() {
        admin.shutdown();
        guarded.close();
    }

    @Test
    void aUserIsCreatedGivenRightsDisabledAndDeleted() throws Exception {
        Http shop = guarded.nobody().with("Authorization", GuardedNode.basic("shop", KEY));
        admin.createUser(broker, "shop", KEY, "Normal");
        admin.createUser(broker, "shop", KEY, "Normal"); // as for a cluster's second broker
        assertThatThrownBy(() -> admin.createUser(broker, "shop", "another-secret", "Normal"))
                .hasMessageContaining("already");
        assertThat(send(shop)).isEqualTo(403);

        admin.createAcl(
                broker,
                "User:shop",
                List.of("Topic:ord*", "Group:shop"),
                List.of("Pub", "Sub"),
                List.of("127.0.0.0/8"),
                "Allow");
        assertThat(send(shop)).isEqualTo(200);
        assertThat(entriesOf(admin.getAcl(broker, "User:shop")))
                .containsExactly("Allow Topic:ord* [Pub, Sub] [127.0.0.0/8]", "Allow Group:shop [Sub] [127.0.0.0/8]");

        admin.updateUser(broker, "shop", null, null, "disable");
        assertThat(shop.get("topics").expect(403).response().body()).contains("disabled");
        assertThat(admin.listUser(broker, "sho"))
                .extracting(UserInfo::getUserStatus, UserInfo::getPassword)
                .containsExactly(tuple("disable", null));
        guarded.admin().call("PATCH", "users/shop", "{'disabled':false}").expect(200);

        admin.updateAcl(broker, "User:shop", List.of("Topic:ord*"), List.of("Sub"), null, "Allow");
        assertThat(send(shop)).isEqualTo(403);
        admin.deleteAcl(broker, "User:shop", "Topic:ord*");
        admin.deleteAcl(broker, "User:shop", "Topic:ord*");
        assertThatThrownBy(() -> admin.deleteAcl(broker, "User:shop", "Topic:typo"))
                .hasMessageContaining("no such entry");
        assertThat(admin.listAcl(broker, "shop", ""))
                .singleElement()
                .satisfies(acl -> assertThat(entriesOf(acl)).hasSize(1));

        admin.deleteUser(broker, "shop");
        admin.deleteUser(broker, "shop");
        assertThatThrownBy(() -> admin.deleteUser(broker, "typo")).hasMessageContaining("typo");
        assertThat(admin.getUser(broker, "shop")).isNull();
        assertThat(guarded.admin().get("audit?limit=100").response().body())
                .contains("(mqadmin)", "delete-user")
                .doesNotContain(KEY);
    }

    @ParameterizedTest
    @CsvSource({
        "Topic:orders, Update, Allow, Allow All",
        "Topic:orders, Get, Deny, cannot be denied",
        "Topic:orders, Get, Allow, would change nothing",
        "Group:billing, Pub, Allow, would change nothing",
        "Cluster:DefaultCluster, All, Allow, role",
        "Topic:orders, Publish, Allow, is none of"
    })
    void anEntryThatGrantsCannotExpressIsRefused(String resource, String action, String decision, String reason)
            throws Exception {
        admin.createUser(broker, "plain", KEY, "Normal");

        assertThatThrownBy(
                        () -> admin.createAcl(broker, "User:plain", List.of(resource), List.of(action), null, decision))
                .hasMessageContaining(reason);
        assertThat(admin.getAcl(broker, "User:plain")).isNull();
    }

    @Test
    void theLastAdminIsNotDisabled() {
        String name = guarded.first().getProperty("accessKey");

        assertThatThrownBy(() -> admin.updateUser(broker, name, null, null, "disable"))
                .hasMessageContaining("only admin");
    }

    @Test
    void aMemberChangesNothingThatIsNotItsOwn() throws Exception {
        admin.createUser(broker, "team", KEY, "Normal");
        admin.createAcl(broker, "User:team", List.of("Topic:team-*"), List.of("All"), null, "Allow");
        guarded.admin().post("groups", "{'name':'theirs'}").expect(201);
        DefaultMQAdminExt team = toolOf("team", KEY);
        try {
            team.createAndUpdateTopicConfigList(broker, List.of(new TopicConfig("team-a")));
            team.createOrUpdateOrderConf("team-a", "broker-a:1", true);
            admin.createAcl(broker, "User:team", List.of("Group:team"), List.of("All"), null, "Allow");
            guarded.admin()
                    .post("topics/orders/messages", "{'body':'theirs','queue':0}")
                    .expect(200);
            long position = admin.queryConsumeQueue(broker, "orders", 0, 0, 1, null)
                    .getQueueData()
                    .get(0)
                    .getPhysicOffset();
            String theirs = OffsetId.format(
                    new InetSocketAddress(
                            InetAddress.getLoopbackAddress(), guarded.node().brokerPort()),
                    position,
                    1);
            MQClientAPIImpl api =
                    team.getDefaultMQAdminExtImpl().getMqClientInstance().getMQClientAPIImpl();
            List<ThrowingCallable> refused = List.of(
                    () -> team.createAndUpdateTopicConfigList(
                            broker, List.of(new TopicConfig("team-b"), new TopicConfig("orders"))),
                    () -> team.createOrUpdateOrderConf("orders", "broker-a:1", true),
                    () -> team.createAndUpdateKvConfig("space", "key", "value"),
                    () -> team.getConsumerRunningInfo("theirs", "anyone", true),
                    () -> api.consumeMessageDirectly(broker, "team", "anyone", "team-a", theirs, 3000),
                    () -> team.queryConsumeQueue(broker, "orders", 0, 0, 1, null),
                    () -> team.deleteExpiredCommitLogByAddr(broker),
                    () -> team.listUser(broker, ""),
                    () -> team.updateUser(broker, "team", null, "Super", null),
                    () -> team.createAcl(broker, "User:team", List.of("*"), List.of("All"), null, "Allow"));

            assertThat(refused).allSatisfy(call -> assertThatThrownBy(call).hasMessageContaining("'team' may not"));
            guarded.admin().get("topics/team-b").expect(404);
        } finally {
            team.shutdown();
        }
    }

    private static int send(Http user) {
        return user.post("topics/orders/messages", "{'body':'one'}").response().statusCode();
    }

    private static List<String> entriesOf(AclInfo acl) {
        return acl.getPolicies().get(0).getEntries().stream()
                .map(each -> each.getDecision() + " " + each.getResource() + " " + each.getActions() + " "
                        + each.getSourceIps())
                .toList();
    }

    private static DefaultMQAdminExt toolOf(String user, String key) throws Exception {
        DefaultMQAdminExt tool = new DefaultMQAdminExt(new AclClientRPCHook(new SessionCredentials(user, key)));
        tool.setNamesrvAddr(guarded.node().namesrvAddress());
        tool.setInstanceName("tool-of-" + user);
        tool.start();
        return tool;
    }
}
