package io.sluice.protocol.remoting.remote;

import io.sluice.client.internal.net.Security;
import io.sluice.model.Address;
import java.util.HashMap;
import java.util.Map;

/** One thread's connections, to the cluster that is read and to the one that is written. */
public final class Remotes implements AutoCloseable {
    private final Security ofSource;
    private final Security ofTarget;
    private final Map<Address, Remote> open = new HashMap<>();

    public Remotes(Security ofSource, Security ofTarget) {
        this.ofSource = ofSource;
        this.ofTarget = ofTarget;
    }

    public Remote source(Address address) {
        return open.computeIfAbsent(address, first -> new Remote(address, ofSource));
    }

    public Remote target(Address address) {
        return open.computeIfAbsent(address, first -> new Remote(address, ofTarget));
    }

    @Override
    public void close() {
        open.values().forEach(Remote::close);
    }
}
