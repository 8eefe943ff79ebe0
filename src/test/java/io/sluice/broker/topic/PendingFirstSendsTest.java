package io.sluice.broker.topic;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.command.CreateOnFirstSend;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PendingFirstSendsTest {
    @Test
    void waitingSends() {
        PendingFirstSends pending = new PendingFirstSends(Catalog.EMPTY);
        CreateOnFirstSend same = new CreateOnFirstSend("orders", 0, false, RequestContext.now("test", ""));

        assertThat(Stream.generate(() -> pending.enter(same)).limit(10_000)).containsOnly(true);
        assertThat(pending.enter(same)).isFalse();
        pending.leave(same);
        assertThat(pending.enter(same)).isTrue();
    }
}
