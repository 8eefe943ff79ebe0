package io.sluice.catalog;

import static io.sluice.testing.Bounds.assertHolds;
import static io.sluice.testing.Bounds.assertLongRange;
import static io.sluice.testing.Bounds.assertMost;
import static io.sluice.testing.Bounds.many;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.catalog.access.Secret;
import io.sluice.catalog.command.ChangeBaseline;
import io.sluice.catalog.command.ChangeVote;
import io.sluice.catalog.command.Command;
import io.sluice.catalog.command.CreateGroup;
import io.sluice.catalog.command.CreateOnFirstSend;
import io.sluice.catalog.command.CreateSubscription;
import io.sluice.catalog.command.EvictMember;
import io.sluice.catalog.command.FileRequest;
import io.sluice.catalog.command.IssueToken;
import io.sluice.catalog.command.JoinCluster;
import io.sluice.catalog.command.Placing;
import io.sluice.catalog.command.PutKeyValue;
import io.sluice.catalog.command.PutQuota;
import io.sluice.catalog.command.PutRule;
import io.sluice.catalog.command.PutTemplate;
import io.sluice.catalog.command.PutUser;
import io.sluice.catalog.command.RegisterBroker;
import io.sluice.catalog.command.TopicEdit;
import io.sluice.catalog.command.Transition;
import io.sluice.catalog.command.UserEdit;
import io.sluice.catalog.common.Profile;
import io.sluice.catalog.policy.Rule;
import io.sluice.config.Role;
import io.sluice.heap.HeapLimit;
import io.sluice.model.Address;
import io.sluice.model.ErrorCode;
import io.sluice.model.Queues;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** How many of each kind of record the catalog takes. */
class CatalogLimitsTest extends CatalogTest {
    private static final long DAY_MS = 86_400_000;

    @BeforeEach
    void oneBroker() {
        register("main", "a");
    }

    @Test
    void topics() {
        add(many(99_999, number -> topic(1000 + number)), List.of(), List.of());

        assertMost(100_000, number -> run(create("last-" + number, 1, Placing.DEFAULT)));
    }

    @Test
    void queuesOnABroker() {
        many(99, number -> create("wide-" + number, 10_000, Placing.DEFAULT)).forEach(this::run);
        long held = catalog.loads().of("a").held();

        assertMost(1_000_000, total -> decide(create("rest", (int) (total - held), Placing.DEFAULT)));
    }

    @Test
    void firstSendsInAMinute() {
        assertHolds(6000, number -> run(new CreateOnFirstSend("t" + number, 1, false, CONTEXT)));
    }

    @Test
    void groups() {
        add(List.of(), many(99_999, number -> group(1000 + number)), List.of());

        assertMost(100_000, number -> run(new CreateGroup("last-" + number, CONTEXT)));
    }

    @Test
    void subscriptions() {
        List<Topic> topics = many(500, number -> topic(1000 + number));
        add(
                topics,
                many(401, number -> group(2000 + number)),
                many(199_999, number -> Subscription.begin(2000 + number / 500, topics.get(number % 500), 1, 0, null)));

        assertMost(200_000, number -> {
            Topic topic = topics.get(number % 500);
            run(new CreateSubscription(2400, topic.name(), topic.id(), null, CONTEXT));
        });
    }

    @Test
    void theSmallestHeapLimitsTheCatalog() {
        run(joinWithHeap(1, 1024));
        run(joinWithHeap(2, 16));

        int topics = 0;
        while (create("t" + topics, 8, Placing.DEFAULT).applyTo(catalog) instanceof Transition.Applied) {
            run(create("t" + topics++, 8, Placing.DEFAULT));
        }

        long maxBytes = HeapLimit.CATALOG.maxIn(16 << 20);
        assertThat(catalog.footprintBytes()).isBetween(maxBytes - 3000, maxBytes);
        assertRefused(
                create("one-more", 8, Placing.DEFAULT), ErrorCode.LIMIT_REACHED, "127.0.0.1:2, whose heap is 16 MiB");
        List<String> names = many(100, number -> "planned-" + number);
        assertRefused(new ChangeBaseline(names, List.of(), true, null, CONTEXT), ErrorCode.LIMIT_REACHED, "-Xmx");

        apply(joinWithHeap(2, 8));
        register("main", "late");
        apply(change("t1", 16, on("a")));
        assertRefused(new CreateGroup("g", CONTEXT), ErrorCode.LIMIT_REACHED, "whose heap is 8 MiB");

        apply(joinWithHeap(2, 32));
        apply(new CreateGroup("g", CONTEXT));
    }

    private static Command joinWithHeap(int number, long mib) {
        Address address = new Address("127.0.0.1", number);
        return new JoinCluster(
                "n" + number, address, List.of(), null, mib << 20, JoinCluster.Incarnation.KEEP, null, null, CONTEXT);
    }

    @Test
    void rulesAndTemplates() {
        assertHolds(2000, number -> run(new PutRule("r" + number, Rule.Effect.CREATE, null, "", null, CONTEXT)));
        assertHolds(256, number -> run(new PutTemplate("t" + number, TopicEdit.NONE, null, CONTEXT)));
    }

    @Test
    void requests() {
        assertHolds(2000, number -> run(request("t" + number, CONTEXT)));
    }

    @Test
    void aClosedRequestIsKeptForThirtyDays() {
        run(request("old", CONTEXT));
        run(create("old", 1, Placing.DEFAULT));

        run(request("second", after(30 * DAY_MS)));
        assertThat(catalog.governance().requests()).containsKey("old");
        run(request("third", after(30 * DAY_MS + 1)));
        assertThat(catalog.governance().requests()).doesNotContainKey("old");
    }

    @Test
    void baseline() {
        assertMost(
                100_000,
                count -> decide(
                        new ChangeBaseline(many(count, number -> "t" + number), List.of(), true, null, CONTEXT)));
    }

    @Test
    void evictedMembers() {
        run(new CreateGroup("billing", CONTEXT));

        assertLongRange(0, DAY_MS, forMs -> decide(new EvictMember("billing", "m", forMs, CONTEXT)));
        assertHolds(100, number -> run(new EvictMember("billing", "m" + number, 1000, CONTEXT)));
    }

    @Test
    void usersTokensAndQuotas() {
        UserEdit edit = new UserEdit(null, null, null, new Secret("a secret"), null);

        assertHolds(10_000, number -> run(new PutUser("u" + number, PutUser.Mode.CREATE, edit, null, CONTEXT)));
        assertHolds(100, number -> run(new IssueToken("u1", "", new Secret("hash" + number), 1000, CONTEXT)));
        assertHolds(20_000, number -> run(new PutQuota("topic:t" + number, 1, 0, null, CONTEXT)));
    }

    @Test
    void keysAndValues() {
        String longest = "k".repeat(512);
        run(new PutKeyValue(longest, longest, "v".repeat(8192), CONTEXT));
        run(new PutKeyValue(longest, longest, null, CONTEXT));

        assertThatThrownBy(() -> new PutKeyValue(longest + "k", "k", "v", CONTEXT))
                .hasMessageContaining("512");
        assertThatThrownBy(() -> new PutKeyValue("n", longest + "k", "v", CONTEXT))
                .hasMessageContaining("512");
        assertThatThrownBy(() -> new PutKeyValue("n", "k", "v".repeat(8193), CONTEXT))
                .hasMessageContaining("8192");
        assertHolds(10_000, number -> run(new PutKeyValue("team", "k" + number, "v", CONTEXT)));
    }

    @Test
    void nodes() {
        assertHolds(256, number -> run(join(number, JoinCluster.Incarnation.KEEP, null)));
    }

    @Test
    void voters() {
        assertHolds(5, number -> run(join(number, JoinCluster.Incarnation.NEW, null)));

        run(join(6, JoinCluster.Incarnation.KEEP, null));
        assertRefused(new ChangeVote("n6", true, CONTEXT), ErrorCode.LIMIT_REACHED, "5 voters");
    }

    @Test
    void replicas() {
        assertHolds(
                16,
                number -> run(join(
                        number,
                        JoinCluster.Incarnation.KEEP,
                        new RegisterBroker(
                                "n" + number,
                                "b",
                                "main",
                                3_600_000,
                                new Broker.LogPolicy(0, true),
                                number - 1,
                                0,
                                0,
                                CONTEXT))));
    }

    private static Command join(int number, JoinCluster.Incarnation incarnation, RegisterBroker broker) {
        return new JoinCluster(
                "n" + number,
                new Address("127.0.0.1", number),
                List.of(Role.BROKER),
                null,
                0,
                incarnation,
                broker,
                null,
                CONTEXT);
    }

    private static Command request(String topic, RequestContext context) {
        return new FileRequest(topic, Profile.OWNERS.setIn(Profile.NONE, List.of("payments")), 0, context);
    }

    private static RequestContext after(long ms) {
        return new RequestContext("operator", "", CONTEXT.timeMs() + ms, "");
    }

    private static Topic topic(long id) {
        return new Topic(
                id,
                "t" + id,
                1,
                Topic.Origin.MANUAL,
                Map.of("a", Queues.of(1)),
                Map.of(),
                null,
                0,
                "",
                CreationInfo.UNKNOWN,
                Profile.NONE);
    }

    private static Group group(long id) {
        return new Group(id, "g" + id, 1, 0, GroupSettings.DEFAULT, Group.Orders.NONE);
    }

    /** Quicker than a command for each. */
    private void add(List<Topic> topics, List<Group> groups, List<Subscription> subscriptions) {
        Catalog.Snapshot was = catalog.snapshot();
        catalog = new Catalog(new Catalog.Snapshot(
                was.index(),
                1_000_000,
                was.policy(),
                Stream.concat(was.topics().stream(), topics.stream()).toList(),
                groups,
                subscriptions,
                was.brokers(),
                was.nodes(),
                was.audit(),
                was.governance()));
    }

    private void run(Command command) {
        catalog = catalog.apply(decide(command));
    }

    private Change decide(Command command) {
        Transition transition = command.applyTo(catalog);
        if (transition instanceof Transition.Refused refused) {
            throw refused.toException();
        }
        return ((Transition.Applied) transition).change();
    }
}
