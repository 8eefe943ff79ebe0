package io.sluice.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.client.ClientOptions;
import io.sluice.client.SluiceClient;
import io.sluice.protocol.remoting.codec.Signatures;
import io.sluice.wire.frame.Frame;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Properties;
import java.util.stream.Stream;

/**
 * A node with access control. The user {@code owner} has the topic {@code orders} and the group {@code billing}, and
 * {@code stranger} may do everything with names that begin with {@code other}. There is also a {@code viewer}.
 */
public record GuardedNode(TestNode node, Properties first) implements AutoCloseable {
    public static GuardedNode start(Path directory, String... overrides) throws IOException {
        String[] settings =
                Stream.concat(Stream.of("aclEnable=true"), Stream.of(overrides)).toArray(String[]::new);
        GuardedNode guarded = new GuardedNode(TestNode.start(directory, settings), firstAdmin(directory));
        guarded.addUser("owner", "member", "");
        guarded.addUser("viewer", "viewer", "");
        guarded.addUser(
                "stranger",
                "member",
                grant("topic", "other*", "administer") + "," + grant("group", "other*", "administer"));
        guarded.restore();
        return guarded;
    }

    public static Properties firstAdmin(Path directory) throws IOException {
        Properties values = new Properties();
        values.load(new StringReader(Files.readString(directory.resolve("admin.credentials"))));
        return values;
    }

    public static String grant(String on, String pattern, String... rights) {
        return "{'on':'%s','pattern':'%s','rights':['%s']}".formatted(on, pattern, String.join("','", rights));
    }

    public static String basic(String user, String key) {
        return "Basic " + Base64.getEncoder().encodeToString((user + ":" + key).getBytes(UTF_8));
    }

    /** Makes the owner's topic and group again, if they are gone. */
    public void restore() {
        admin().post("manifest/apply", """
                {'topics':[{'name':'orders','queues':1,'owners':['owner']},{'name':'other','queues':1}],
                 'groups':[{'name':'billing','owners':['owner']}]}\
                """).expect(200);
    }

    public void addUser(String name, String role, String grants) {
        String json = "{'name':'%s','role':'%s','secretKey':'%s','grants':[%s]}";
        admin().post("users", json.formatted(name, role, keyOf(name), grants)).expect(201);
    }

    public void setGrants(String name, String grants) {
        admin().call("PATCH", "users/" + name, "{'grants':[" + grants + "]}").expect(200);
    }

    public String keyOf(String user) {
        return user.equals("admin") ? first.getProperty("secretKey") : "key-of-" + user;
    }

    public Http admin() {
        return as("admin");
    }

    public Http as(String user) {
        return nobody().with("Authorization", basic(user, keyOf(user)));
    }

    public Http nobody() {
        return Http.to(node);
    }

    public SluiceClient client(String user) {
        return SluiceClient.create(ClientOptions.of(node.namesrvAddress()).credentials(user, keyOf(user)));
    }

    public static Frame signed(Frame request, String user, String key) {
        Signatures.add(request, user, key);
        return request;
    }

    @Override
    public void close() {
        node.close();
    }
}
