package io.sluice.client;

/** Handles a message on a thread that may block. Returning acknowledges it, and throwing fails it. */
@FunctionalInterface
public interface BlockingHandler {
    /** It is interrupted when it passes the subscription's timeout. */
    void handle(Delivery delivery) throws Exception;
}
