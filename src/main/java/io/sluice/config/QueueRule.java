package io.sluice.config;

/** How many queues a topic gets when the client whose send creates it asks for a number. */
public enum QueueRule {
    /** The smaller of the client's number and the template's, as in RocketMQ. */
    CLIENT,
    /** The template's. */
    TEMPLATE
}
