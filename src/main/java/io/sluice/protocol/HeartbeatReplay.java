package io.sluice.protocol;

import io.sluice.heap.HeapLimit;
import io.sluice.protocol.remoting.codec.RequestCode;
import io.sluice.wire.frame.Frame;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A RocketMQ client's last heartbeat, and its requests to leave since. A new master gets them before anything else, so
 * that it knows the client's groups and filters without waiting 30 s for the next heartbeat.
 */
final class HeartbeatReplay {
    private static final int MAX_REQUESTS = 64;

    private final AtomicLong nodeBytes;
    private final List<KeptRequest> requests = new ArrayList<>();

    HeartbeatReplay(AtomicLong nodeBytes) {
        this.nodeBytes = nodeBytes;
    }

    /** Without room it keeps nothing, and the client is a member again after its next heartbeat. */
    void note(Frame request) {
        if (RequestCode.of(request) == RequestCode.HEARTBEAT) {
            clear();
        } else if (requests.isEmpty()) {
            return;
        }

        KeptRequest kept = new KeptRequest(request);
        requests.add(kept);
        if (nodeBytes.addAndGet(kept.sizeBytes()) > HeapLimit.FORWARDED.max() / 2 || requests.size() > MAX_REQUESTS) {
            clear();
        }
    }

    List<Frame> requests() {
        return requests.stream().map(KeptRequest::whole).toList();
    }

    void clear() {
        requests.forEach(kept -> nodeBytes.addAndGet(-kept.sizeBytes()));
        requests.clear();
    }
}
