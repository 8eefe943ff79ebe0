package io.sluice.broker.api;

/** A broker as one event loop sees it. */
public interface SessionFactory {
    /**
     * The session ends when the caller {@link CallerContext#closed closes}.
     *
     * @param listener whose addresses routes are to give; empty for {@code listenPort}
     */
    BrokerSession connect(CallerContext caller, String listener);
}
