package io.sluice.model;

import java.io.IOException;

/**
 * Turns values of one type into message bodies, and back. Many threads use a codec at once, event loops among them, so
 * it must not block.
 */
public interface Codec<T> {
    byte[] encode(T value) throws IOException;

    /**
     * An exception means that the body will never decode, and makes its message a dead letter.
     *
     * @throws IllegalStateException if the fault is the codec's and not the body's; the message is then retried
     */
    T decode(byte[] body) throws IOException;
}
