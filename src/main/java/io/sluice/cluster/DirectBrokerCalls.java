package io.sluice.cluster;

import io.sluice.model.Address;
import java.io.IOException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Calls to another node's broker that depend on neither Hazelcast nor the event bus. A call blocks, and throws if the
 * node does not answer or does not serve that broker. Thread-safe.
 */
public interface DirectBrokerCalls {
    /** Sets this node's responses. Both functions take a broker's name, and give null while it is not served here. */
    void answerWith(
            Function<String, @Nullable LivenessLease> leaseLeft, Function<String, @Nullable Published> published);

    /** The time that is left of the broker's liveness lease. The call takes under a second. */
    LivenessLease askForLease(Address node, String broker) throws IOException;

    Published askForEntries(Address node, String broker) throws IOException;
}
