package io.sluice.cluster;

import io.sluice.model.Address;
import java.io.IOException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A way to ask a node about its broker that does not depend on Hazelcast. Asking blocks, and throws if the node does
 * not answer or its broker is not serving. Thread-safe.
 */
public interface DirectBrokerCalls {
    /** Both give null while this node's broker is not serving. */
    void answerWith(Supplier<@Nullable LivenessLease> leaseLeft, Supplier<@Nullable Published> published);

    /** What is left of the lease. It takes under a second. */
    LivenessLease askForLease(Address node) throws IOException;

    Published askForEntries(Address node) throws IOException;
}
