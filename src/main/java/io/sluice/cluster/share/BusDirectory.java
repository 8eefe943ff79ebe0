package io.sluice.cluster.share;

import com.hazelcast.core.HazelcastInstance;
import io.vertx.core.Completable;
import io.vertx.core.Promise;
import io.vertx.core.spi.cluster.RegistrationInfo;
import io.vertx.spi.cluster.hazelcast.HazelcastClusterManager;
import java.util.HashMap;
import java.util.Map;

/**
 * Records in Hazelcast's maps which node listens at each address of the event bus. While members join and leave, those
 * maps lose writes and events, which would leave a running node unreachable. So it can write its entries again.
 */
final class BusDirectory extends HazelcastClusterManager {
    /** How many each address has here. It is also the lock: the superclass holds its own over calls that stall. */
    private final Map<String, Integer> listeners = new HashMap<>();

    /** One more entry for each address. Other nodes look again only when one is new, so each has a new number. */
    private final Map<String, RegistrationInfo> reminders = new HashMap<>();

    /** Vert.x counts upwards. */
    private long lastNumber = -1;

    BusDirectory(HazelcastInstance hazelcast) {
        super(hazelcast);
    }

    /** It never fails: the listener stays, and {@link #announce} makes up for the entry. */
    @Override
    public void addRegistration(String address, RegistrationInfo entry, Completable<Void> done) {
        if (!entry.localOnly()) {
            synchronized (listeners) {
                listeners.merge(address, 1, Integer::sum);
            }
        }
        super.addRegistration(address, entry, (nothing, failure) -> done.succeed());
    }

    @Override
    public void removeRegistration(String address, RegistrationInfo entry, Completable<Void> done) {
        if (!entry.localOnly()) {
            synchronized (listeners) {
                if (listeners.computeIfPresent(address, (same, count) -> count == 1 ? null : count - 1) == null) {
                    dropReminder(address);
                }
            }
        }
        super.removeRegistration(address, entry, done);
    }

    /** A member that took this one for dead has also deleted where its event bus is reached. */
    void announce() {
        setNodeInfo(getNodeInfo(), Promise.promise());
        synchronized (listeners) {
            for (String address : listeners.keySet()) {
                dropReminder(address);
                RegistrationInfo reminder = new RegistrationInfo(getNodeId(), --lastNumber, false);
                reminders.put(address, reminder);
                super.addRegistration(address, reminder, Promise.promise());
            }
        }
    }

    private void dropReminder(String address) {
        RegistrationInfo last = reminders.remove(address);
        if (last != null) {
            super.removeRegistration(address, last, Promise.promise());
        }
    }
}
