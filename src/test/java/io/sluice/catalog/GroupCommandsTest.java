package io.sluice.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.catalog.command.ChangeGroup;
import io.sluice.catalog.command.ChangeSubscription;
import io.sluice.catalog.command.Command;
import io.sluice.catalog.command.CreateGroup;
import io.sluice.catalog.command.DeleteGroup;
import io.sluice.catalog.command.DeleteSubscription;
import io.sluice.catalog.command.DeleteTopic;
import io.sluice.catalog.command.EvictMember;
import io.sluice.catalog.command.PauseQueue;
import io.sluice.catalog.command.Placing;
import io.sluice.catalog.command.PutSubscription;
import io.sluice.catalog.command.Transition;
import io.sluice.catalog.common.Patch;
import io.sluice.model.ErrorCode;
import io.sluice.model.SubscriptionSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GroupCommandsTest extends CatalogTest {
    private static final Patch<SubscriptionSettings> NOTHING = Patch.of(SubscriptionSettings.class);

    @BeforeEach
    void registerBroker() {
        register("DefaultCluster", "a");
    }

    @Test
    void theCommandItselfChecksRangesAgainstWhatIsAlreadySet() {
        apply(create("orders", 1, Placing.DEFAULT));
        apply(new CreateGroup("billing", CONTEXT));
        apply(new PutSubscription("billing", "orders", null, backoff(500L, null), null, CONTEXT));

        assertRefused(
                new ChangeSubscription("billing", "orders", backoff(null, 100L), null, CONTEXT),
                ErrorCode.INVALID_REQUEST,
                "'maxBackoffMs' is 100. It must be from 500");
        assertRefused(
                new ChangeGroup("billing", GroupSettings.inMode(GroupSettings.Mode.PROXY), null, CONTEXT),
                ErrorCode.INVALID_REQUEST,
                "'proxyUrl' is missing");
        assertRefused(
                new PauseQueue("billing", "orders", "a", 1, true, CONTEXT), ErrorCode.NO_SUCH_QUEUE, "no queue 1");
    }

    @ParameterizedTest(name = "seed {0}")
    @ValueSource(longs = {1, 2, 3, 4, 5})
    void aNodeThatMissedChangesIsToldOfEverySubscriptionThatEndedAndOfNoOther(long seed) {
        Random random = new Random(seed);
        List<Catalog> history = new ArrayList<>();
        while (history.size() < 200) {
            Command command = anyCommand(random);
            if (command.applyTo(catalog) instanceof Transition.Applied) {
                history.add(catalog);
                apply(command);
            }
            for (int from = Math.max(0, history.size() - 10); from < history.size(); from++) {
                Catalog older = history.get(from);
                List<Catalog> since = Stream.concat(history.stream().skip(from), Stream.of(catalog))
                        .toList();
                for (Subscription each : older.subscriptions().all().toList()) {
                    boolean ended = since.stream()
                            .anyMatch(later -> later.subscriptions().find(each.groupId(), each.topicId()) == null);
                    assertThat(announcesEnd(catalog.changeSince(older), older, each))
                            .isEqualTo(ended);
                }
            }
        }
    }

    private static boolean announcesEnd(Change missed, Catalog older, Subscription subscription) {
        return missed.deletedGroups().contains(subscription.groupId())
                || missed.deletedTopics()
                        .contains(older.findTopic(subscription.topicId()).name())
                || missed.groups().stream()
                        .filter(group -> group.id() == subscription.groupId())
                        .anyMatch(
                                group -> group.unsubscribedAfter(older.index()).contains(subscription.topicId()));
    }

    private static Command anyCommand(Random random) {
        String group = "group-" + random.nextInt(3);
        String topic = "topic-" + random.nextInt(3);
        return switch (random.nextInt(10)) {
            case 0 -> create(topic, 1, Placing.DEFAULT);
            case 1 -> new DeleteTopic(topic, random.nextBoolean(), null, CONTEXT);
            case 2 -> new CreateGroup(group, CONTEXT);
            case 3 -> new DeleteGroup(group, null, CONTEXT);
            case 4 -> new DeleteSubscription(group, topic, null, CONTEXT);
            case 5 -> new PauseQueue(group, topic, "a", 0, random.nextBoolean(), CONTEXT);
            case 6 -> new EvictMember(group, "member", 1000, CONTEXT);
            default -> new PutSubscription(group, topic, null, NOTHING, null, CONTEXT);
        };
    }

    private static Patch<SubscriptionSettings> backoff(Long firstMs, Long maxMs) {
        return NOTHING.set(SubscriptionSettings.BACKOFF, firstMs).set(SubscriptionSettings.MAX_BACKOFF, maxMs);
    }
}
