package io.sluice.node.internal;

import java.util.ArrayDeque;
import java.util.Deque;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The parts that a node has started. They are closed in reverse order, whether it stops or fails to start. */
final class Closeables {
    private static final Logger LOG = LoggerFactory.getLogger(Closeables.class);

    private final Deque<AutoCloseable> started = new ArrayDeque<>();
    private boolean clean = true;

    synchronized <T extends AutoCloseable> T add(T part) {
        started.push(part);
        return part;
    }

    /** Returns whether every part closed without an error. */
    synchronized boolean close() {
        while (!started.isEmpty()) {
            try {
                started.pop().close();
            } catch (Exception e) {
                LOG.error("A part of the node did not close cleanly", e);
                clean = false;
            }
        }
        return clean;
    }

    synchronized void closeFirst(AutoCloseable part) {
        started.remove(part);
        started.push(part);
    }
}
