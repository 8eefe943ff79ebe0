package io.sluice.broker.api;

import io.sluice.catalog.Topic;
import io.sluice.model.Queues;

/** A topic that has queues on this broker. */
public interface LocalTopic {
    long id();

    String name();

    /** This broker's, as routes show them. */
    Queues queues();

    /** The catalog's record. */
    Topic topic();
}
