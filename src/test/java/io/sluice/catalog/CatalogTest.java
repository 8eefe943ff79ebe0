package io.sluice.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.Unpooled;
import io.sluice.catalog.command.ChangeBroker;
import io.sluice.catalog.command.ChangeTopic;
import io.sluice.catalog.command.Command;
import io.sluice.catalog.command.CreateTopic;
import io.sluice.catalog.command.Placing;
import io.sluice.catalog.command.RegisterBroker;
import io.sluice.catalog.command.TopicEdit;
import io.sluice.catalog.command.Transition;
import io.sluice.model.ErrorCode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Collectors;

/** A catalog that commands are applied to. */
abstract class CatalogTest {
    static final RequestContext CONTEXT = new RequestContext("producer \"组\"\n", "127.0.0.1:4711", 1000, "");

    Catalog catalog = Catalog.EMPTY;

    void register(String cluster, String... brokers) {
        for (String broker : brokers) {
            apply(new RegisterBroker(
                    "node-" + broker, broker, cluster, 3_600_000, new Broker.LogPolicy(0, true), 0, 0, 0, CONTEXT));
        }
    }

    void set(String broker, Broker.Kind kind, Broker.Mode mode) {
        apply(new ChangeBroker(broker, kind, mode, null, CONTEXT));
    }

    static Command create(String topic, Integer queues, Placing placing) {
        return new CreateTopic(topic, TopicEdit.ofQueues(queues), placing, false, CONTEXT);
    }

    static Command change(String topic, Integer queues, Placing placing) {
        return new ChangeTopic(topic, TopicEdit.ofQueues(queues), placing, null, CONTEXT);
    }

    static Placing on(String... brokers) {
        return new Placing(List.of(brokers), null, null, null);
    }

    static Placing total(int queues) {
        return new Placing(List.of(), null, queues, null);
    }

    /** The write queues that the topic is to have, as in "a=4 b=4". */
    String spread(String topic) {
        return catalog.findTopic(topic).intended().entrySet().stream()
                .map(on -> on.getKey() + "=" + on.getValue().writeQueues())
                .collect(Collectors.joining(" "));
    }

    void applyIfChanged(Command command) {
        if (!(command.applyTo(catalog) instanceof Transition.Unchanged)) {
            apply(command);
        }
    }

    /** Every change goes through its stored form, as it does after a restart. */
    Change apply(Command command) {
        Transition transition = command.applyTo(catalog);
        assertThat(transition).isInstanceOf(Transition.Applied.class);
        Change change = ((Transition.Applied) transition).change();
        try {
            assertThat(CatalogJson.decode(Unpooled.wrappedBuffer(CatalogJson.encode(change)), Change.class))
                    .isEqualTo(change);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        catalog = catalog.apply(change);
        assertThat(catalog.footprintBytes()).isEqualTo(new Catalog(catalog.snapshot()).footprintBytes());
        return change;
    }

    void assertRefused(Command command, ErrorCode code, String reason) {
        Transition transition = command.applyTo(catalog);
        // A refused first send also files a request.
        Transition outcome = transition instanceof Transition.Applied filed ? filed.refusal() : transition;
        assertThat(outcome).isInstanceOfSatisfying(Transition.Refused.class, refused -> {
            assertThat(refused.code()).isEqualTo(code);
            assertThat(refused.reason()).contains(reason);
        });
    }
}
