package io.sluice.node.internal;

import io.sluice.store.disk.Disk;
import io.sluice.store.disk.LocalDisk;
import io.sluice.thread.BrokerClock;

/** What a node takes from the machine that it runs on. Tests pass in their own. */
public record Machine(Disk disk, BrokerClock.Source clocks) {
    public static Machine local() {
        return new Machine(new LocalDisk(), BrokerClock.Source.SYSTEM);
    }
}
