package io.sluice.client.internal.trace;

import io.sluice.client.internal.loop.Callers;
import io.sluice.client.spi.ClientListener;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/** A client's listeners. Any thread may call it. */
public final class Listeners {
    private final List<ClientListener> all = new CopyOnWriteArrayList<>();

    public void add(ClientListener listener) {
        all.add(listener);
    }

    boolean isEmpty() {
        return all.isEmpty();
    }

    public void tell(Consumer<ClientListener> news) {
        for (ClientListener listener : all) {
            Callers.guard(() -> news.accept(listener));
        }
    }
}
