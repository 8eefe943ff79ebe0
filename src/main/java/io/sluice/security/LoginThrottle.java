package io.sluice.security;

import io.sluice.model.ErrorCode;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;

/**
 * Limits failed logins, on all of a node's ports together. It counts by address, and never by name alone, so that an
 * attacker cannot lock a user out. Thread-safe.
 */
final class LoginThrottle {
    static final int MAX_FOR_ONE_NAME = 5;
    static final int MAX_FOR_ALL_NAMES = 50;
    static final long PERIOD_MS = 60_000;

    private static final int MAX_ADDRESSES = 10_000;

    private record Failures(long sinceMs, List<Integer> nameHashes) {}

    private final LongSupplier clockMs;

    /** Oldest first. */
    private final Map<ByteBuffer, Failures> recent = new LinkedHashMap<>();

    LoginThrottle(LongSupplier clockMs) {
        this.clockMs = clockMs;
    }

    /** For a slow check. It counts as failed from the start, so that guesses that are made at once count too. */
    synchronized void attempt(InetAddress from, String name) {
        check(from, name);
        onFailure(from, name);
    }

    /** Cancels the failure that {@link #attempt} counted. */
    synchronized void onSuccess(InetAddress from, String name) {
        Failures failures = recent.get(sourceOf(from));
        if (failures != null) {
            failures.nameHashes.remove(Integer.valueOf(name.hashCode()));
        }
    }

    /** Throws {@code OVER_QUOTA} unless that address may try that name now. */
    synchronized void check(InetAddress from, String name) {
        Failures failures = recent.get(sourceOf(from));
        long leftMs = failures == null ? 0 : failures.sinceMs + PERIOD_MS - clockMs.getAsLong();
        if (failures != null
                && leftMs > 0
                && (failures.nameHashes.size() >= MAX_FOR_ALL_NAMES
                        || Collections.frequency(failures.nameHashes, name.hashCode()) >= MAX_FOR_ONE_NAME)) {
            throw ErrorCode.OVER_QUOTA.exception(
                    """
                    Too many keys or passwords from %s were wrong: a minute allows %s for a name, and %s in all. \
                    Try again in %s s.\
                    """.formatted(from.getHostAddress(), MAX_FOR_ONE_NAME, MAX_FOR_ALL_NAMES, (leftMs + 999) / 1000));
        }
    }

    synchronized void onFailure(InetAddress from, String name) {
        long nowMs = clockMs.getAsLong();
        ByteBuffer source = sourceOf(from);
        Iterator<Failures> oldest = recent.values().iterator();
        int kept = recent.containsKey(source) ? MAX_ADDRESSES : MAX_ADDRESSES - 1;
        while (oldest.hasNext() && (nowMs - oldest.next().sinceMs >= PERIOD_MS || recent.size() > kept)) {
            oldest.remove();
        }
        recent.computeIfAbsent(source, first -> new Failures(nowMs, new ArrayList<>()))
                .nameHashes
                .add(name.hashCode());
    }

    /** One IPv6 host can use any address of its /64. */
    private static ByteBuffer sourceOf(InetAddress from) {
        byte[] address = from.getAddress();
        return ByteBuffer.wrap(address, 0, Math.min(address.length, Long.BYTES));
    }
}
