package io.sluice.cluster;

import io.sluice.model.Address;
import java.io.IOException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Calls to another node's broker that do not depend on Hazelcast. A call blocks, and throws if the node does not answer
 * or its broker is not serving. Thread-safe.
 */
public interface DirectBrokerCalls {
    /** Sets this node's responses. Both suppliers give null while its broker is not serving. */
    void answerWith(Supplier<@Nullable LivenessLease> leaseLeft, Supplier<@Nullable Published> published);

    /** The time that is left of the broker's liveness lease. The call takes under a second. */
    LivenessLease askForLease(Address node) throws IOException;

    Published askForEntries(Address node) throws IOException;
}
