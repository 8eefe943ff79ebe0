package io.sluice.wire.server;

import io.sluice.model.Text;
import java.net.InetSocketAddress;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Bounds the buffers of all of one server's connections together. Each connection has a bound of its own, but thousands
 * whose peers stop reading would still use up the node's memory. Past the budget, those that have stalled longest are
 * closed. It belongs to the server's event loop.
 */
public final class BufferBudget {
    private static final Logger LOG = LoggerFactory.getLogger(BufferBudget.class);

    private static final Comparator<Account> WORST_FIRST = Comparator.<Account>comparingInt(
                    account -> account.stalledTicks)
            .thenComparingLong(account -> account.bytes)
            .reversed();

    /** A connection of any protocol. */
    public interface Holder {
        long bufferedBytes();

        InetSocketAddress remoteAddress();

        /** From then on it has no buffered bytes. */
        void close();
    }

    /** The bytes that one connection has buffered. */
    public final class Account {
        private final Holder connection;
        private long bytes;
        private int stalledTicks;

        private Account(Holder connection) {
            this.connection = connection;
        }

        public void onBuffered() {
            count();
            if (usedBytes > recountAboveBytes) {
                enforce();
            }
        }

        public void onTick() {
            count();
            stalledTicks += bytes > 0 ? 1 : 0;
        }

        public void close() {
            accounts.remove(this);
            usedBytes -= bytes;
            bytes = 0;
        }

        private void count() {
            long now = connection.bufferedBytes();
            if (now < bytes) {
                stalledTicks = 0;
            }
            usedBytes += now - bytes;
            bytes = now;
        }
    }

    private final long maxBytes;
    private final Set<Account> accounts = new HashSet<>();

    /** It may be too high, since a buffer that drains tells nobody. */
    private long usedBytes;

    private long recountAboveBytes;

    BufferBudget(long maxBytes) {
        this.maxBytes = maxBytes;
        this.recountAboveBytes = maxBytes;
    }

    public Account open(Holder connection) {
        Account account = new Account(connection);
        accounts.add(account);
        return account;
    }

    /** It leaves some room, so that a server at its budget does not look at every connection for each frame. */
    private void enforce() {
        long slackBytes = maxBytes / 16;
        accounts.forEach(Account::count);
        if (usedBytes > maxBytes) {
            closeWorstDownTo(maxBytes - slackBytes);
        }
        recountAboveBytes = Math.max(maxBytes, usedBytes + slackBytes);
    }

    private void closeWorstDownTo(long targetBytes) {
        List<Account> worst = accounts.stream()
                .filter(account -> account.bytes > 0)
                .sorted(WORST_FIRST)
                .toList();
        int closed = 0;
        for (; closed < worst.size() && usedBytes > targetBytes; closed++) {
            worst.get(closed).connection.close();
            worst.get(closed).count();
        }
        LOG.warn(
                "Closed {} connections that had stalled, such as {}. An event loop buffers {} with this heap.",
                closed,
                worst.get(0).connection.remoteAddress(),
                Text.bytes(maxBytes));
    }
}
