package io.sluice.broker.traffic;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.broker.api.Flow;
import io.sluice.catalog.Broker;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.command.Command;
import io.sluice.catalog.command.CreateTopic;
import io.sluice.catalog.command.Placing;
import io.sluice.catalog.command.RegisterBroker;
import io.sluice.catalog.command.TopicEdit;
import io.sluice.catalog.command.Transition;
import io.sluice.store.format.QueueKey;
import org.junit.jupiter.api.Test;

class TrafficTest {
    private static final RequestContext CAUSE = new RequestContext("test", "", 1000, "");
    private static final Catalog CATALOG = after(
            new RegisterBroker("node-a", "a", "main", 3_600_000, new Broker.LogPolicy(0, true), 0, 0, 0, CAUSE),
            new CreateTopic("orders", TopicEdit.ofQueues(2), Placing.DEFAULT, false, CAUSE));
    private static final long TOPIC = CATALOG.findTopic("orders").id();
    private static final long UNSUBSCRIBED_GROUP = TOPIC + 1;
    private static final QueueKey QUEUE = new QueueKey(TOPIC, 1);

    private long nowMs;
    private final Traffic traffic = new Traffic(() -> nowMs);

    @Test
    void ratesFollowTheLastMinuteAndTotalsStay() {
        sendFor(5, 100);
        assertThat(traffic.in(TOPIC)).isEqualTo(new Flow(500, 5000, 100, 1000));

        sendFor(120, 100);
        sendFor(61, 3);
        assertThat(traffic.in(TOPIC).messagesPerSecond()).isEqualTo(3);
        assertThat(traffic.messagesInPerSecond(QUEUE)).isEqualTo(3);
        assertThat(traffic.messagesInPerSecond(new QueueKey(TOPIC, 0))).isZero();

        sendFor(80, 0);
        assertThat(traffic.in(TOPIC)).isEqualTo(new Flow(12_683, 126_830, 0, 0)).isEqualTo(traffic.in());
        sendFor(61, 9);
        assertThat(traffic.messagesInPerSecond(QUEUE)).isEqualTo(9);
    }

    @Test
    void whatIsDeletedIsForgotten() {
        traffic.countOut(UNSUBSCRIBED_GROUP, TOPIC, 2, 20);
        traffic.countOut(0, TOPIC, 1, 10);
        assertThat(traffic.outTo(UNSUBSCRIBED_GROUP, TOPIC).messages()).isEqualTo(2);

        nowMs += 10_000;
        traffic.advance(CATALOG);
        assertThat(traffic.outTo(UNSUBSCRIBED_GROUP, TOPIC)).isEqualTo(Flow.NONE);
        assertThat(traffic.out(TOPIC).messages()).isEqualTo(3);

        nowMs += 10_000;
        traffic.advance(Catalog.EMPTY);
        assertThat(traffic.out(TOPIC)).isEqualTo(Flow.NONE);
        assertThat(traffic.out().messages()).isEqualTo(3);
    }

    private void sendFor(int seconds, int perSecond) {
        for (int i = 0; i < seconds; i++) {
            traffic.countIn(QUEUE, perSecond, 10L * perSecond);
            nowMs += 1000;
            traffic.advance(CATALOG);
        }
    }

    private static Catalog after(Command... commands) {
        Catalog catalog = Catalog.EMPTY;
        for (Command command : commands) {
            catalog = catalog.apply(((Transition.Applied) command.applyTo(catalog)).change());
        }
        return catalog;
    }
}
