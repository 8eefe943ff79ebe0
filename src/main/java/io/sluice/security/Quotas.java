package io.sluice.security;

import io.sluice.catalog.access.Access;
import io.sluice.catalog.access.Quota;
import io.sluice.model.ErrorCode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tracks the use of quotas on this node. A send is accepted first, and its sender then waits until the quota has
 * covered it. So a message that is larger than one second's quota is still accepted. Thread-safe.
 */
final class Quotas {
    /** Well within the 3 s that RocketMQ's clients wait for an answer. */
    static final long MAX_WAIT_MS = 1000;

    /** Only a sender that ignores the waits, or uses many connections, gets this far ahead. */
    static final long REFUSE_AT_MS = 2000;

    private static final double BURST_SECONDS = 1;

    /** Debts are in seconds of the quota. A negative debt is unused burst. */
    private static final class Account {
        final Quota quota;
        double messageDebt = -BURST_SECONDS;
        double byteDebt = -BURST_SECONDS;
        long atNs;

        Account(Quota quota, long nowNs) {
            this.quota = quota;
            this.atNs = nowNs;
        }

        long debtMs(long nowNs) {
            double paid = (nowNs - atNs) / 1e9;
            atNs = nowNs;
            messageDebt = Math.max(-BURST_SECONDS, messageDebt - paid);
            byteDebt = Math.max(-BURST_SECONDS, byteDebt - paid);
            return (long) (1000 * Math.max(0, Math.max(messageDebt, byteDebt)));
        }

        void add(int messages, long bytes) {
            messageDebt += quota.messagesPerSecond() == 0 ? 0 : (double) messages / quota.messagesPerSecond();
            byteDebt += quota.bytesPerSecond() == 0 ? 0 : (double) bytes / quota.bytesPerSecond();
        }
    }

    private final LongSupplier clockNs;
    private final Map<String, Account> accounts = new HashMap<>();

    Quotas(LongSupplier clockNs) {
        this.clockNs = clockNs;
    }

    /** Returns how many milliseconds the sender should wait before its next send, or throws {@code OVER_QUOTA}. */
    long charge(Access access, @Nullable String user, String topic, int messages, long bytes) {
        if (access.quotas().isEmpty()) {
            return 0;
        }
        List<Quota> due = Stream.of(Quota.OF_TOPIC + topic, user == null ? "" : Quota.OF_USER + user)
                .map(access.quotas()::get)
                .filter(Objects::nonNull)
                .toList();
        return due.isEmpty() ? 0 : charge(access, due, messages, bytes);
    }

    private synchronized long charge(Access access, List<Quota> quotas, int messages, long bytes) {
        long nowNs = clockNs.getAsLong();
        List<Account> due =
                quotas.stream().map(quota -> accountOf(access, quota, nowNs)).toList();
        for (Account account : due) {
            long debtMs = account.debtMs(nowNs);
            if (debtMs >= REFUSE_AT_MS) {
                throw ErrorCode.OVER_QUOTA.exception(
                        "Sends are %s ms ahead of the quota of %s. Slow down.".formatted(debtMs, account.quota.name()));
            }
        }
        long waitMs = 0;
        for (Account account : due) {
            account.add(messages, bytes);
            waitMs = Math.max(waitMs, account.debtMs(nowNs));
        }
        return Math.min(waitMs, MAX_WAIT_MS);
    }

    /** A quota that is set anew starts without debt. */
    private Account accountOf(Access access, Quota quota, long nowNs) {
        Account account = accounts.get(quota.name());
        if (account == null || account.quota.version() < quota.version()) {
            accounts.keySet().retainAll(access.quotas().keySet());
            account = new Account(quota, nowNs);
            accounts.put(quota.name(), account);
        }
        return account;
    }
}
