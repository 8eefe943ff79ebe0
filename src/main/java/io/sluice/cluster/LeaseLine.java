package io.sluice.cluster;

import io.sluice.model.Address;
import java.io.IOException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A way to ask a node for its broker's lease that does not depend on Hazelcast. Thread-safe. */
public interface LeaseLine {
    /** {@code own} gives what is left of this node's lease, or null if its broker is not serving. */
    void answerWith(Supplier<@Nullable Lease> own);

    /** Blocks, for under a second. Throws if the node does not answer, or its broker is not serving. */
    Lease ask(Address node) throws IOException;
}
