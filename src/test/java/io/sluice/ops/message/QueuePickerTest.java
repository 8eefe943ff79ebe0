package io.sluice.ops.message;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.client.internal.produce.WritableQueues.Place;
import io.sluice.model.Address;
import io.sluice.model.BrokerRoute;
import io.sluice.model.Permission;
import io.sluice.model.Queues;
import io.sluice.model.TopicRoute;
import io.sluice.ops.common.QueueName;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class QueuePickerTest {
    /** Queue 7 of 8. */
    private static final String KEY = "o-17";

    private static final Queues READ_ONLY = new Queues(2, 2, Permission.READ);

    private final QueuePicker picker = new QueuePicker();

    @Test
    void theOnlineQueuesTakeTurns() {
        TopicRoute route = route(
                online("a", Queues.of(2)),
                offline("b", Queues.of(2)),
                online("c", READ_ONLY),
                online("d", Queues.of(1)));

        assertThat(picker.isOffline(route, null, null)).isFalse();
        assertThat(Stream.generate(() -> queueOf(route, null)).limit(4)).containsExactly("a0", "a1", "d0", "a0");
    }

    @Test
    void keyedMessagesAndOtherTopicsInBetweenLeaveNoQueueOut() {
        TopicRoute route = route(online("a", Queues.of(2)));

        assertThat(queueOf(route, null)).isEqualTo("a0");
        queueOf(route, KEY);
        assertThat(queueOf(route, null)).isEqualTo("a1");
        queueOf(new TopicRoute("refunds", 2, 2, route.brokers()), null);
        assertThat(queueOf(route, null)).isEqualTo("a0");
    }

    @Test
    void newTopicsBeginAtDifferentQueues() {
        List<BrokerRoute> brokers = List.of(online("a", Queues.of(1)), online("b", Queues.of(2)));

        assertThat(Stream.of(7, 8, 9).map(id -> queueOf(new TopicRoute("t" + id, id, 1, brokers), null)))
                .containsExactlyInAnyOrder("a0", "b0", "b1");
    }

    @Test
    void aKeyKeepsItsQueueWhateverIsOffline() {
        assertThat(queueOf(route(offline("a", Queues.of(4)), online("b", Queues.of(4))), KEY))
                .isEqualTo("b3");

        TopicRoute without = route(online("a", Queues.of(4)), offline("b", Queues.of(4)));
        assertThat(picker.isOffline(without, KEY, null)).isTrue();
        assertThatThrownBy(() -> queueOf(without, KEY)).hasMessage("The broker b is offline.");
    }

    @Test
    void aTopicWhoseWritableQueuesAreAllOfflineIsNotCalledReadOnly() {
        TopicRoute route = route(online("a", READ_ONLY), offline("b", Queues.of(1)));

        assertThat(picker.isOffline(route, null, null)).isTrue();
        assertThatThrownBy(() -> queueOf(route, null)).hasMessage("The broker b is offline.");
    }

    @Test
    void whatIsRefusedAnywayDoesNotWaitForABroker() {
        assertThat(picker.isOffline(route(offline("a", READ_ONLY)), null, null)).isFalse();
        assertThat(picker.isOffline(route(offline("a", Queues.of(1))), null, new QueueName("z", 0)))
                .isFalse();
    }

    private String queueOf(TopicRoute route, String key) {
        Place place = picker.choose(route, key, null);
        return place.broker().broker() + place.queue();
    }

    private static TopicRoute route(BrokerRoute... brokers) {
        return new TopicRoute("orders", 0, 1, List.of(brokers));
    }

    private static BrokerRoute online(String name, Queues queues) {
        return new BrokerRoute("east", name, Address.parse("127.0.0.1:10911"), queues);
    }

    private static BrokerRoute offline(String name, Queues queues) {
        return new BrokerRoute("east", name, null, queues);
    }
}
