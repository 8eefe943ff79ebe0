package io.sluice.protocol.grpc;

import io.sluice.broker.api.MessageLeases;
import io.sluice.thread.MonotonicClock;
import io.sluice.wire.Settlement;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Keeps a push consumer's leases alive, since it never extends them itself. */
final class LeaseRenewer {
    static final long LEASE_MS = 30_000;

    /** Unless the subscription has a timeout. */
    static final long MAX_HELD_MS = Duration.ofHours(3).toMillis();

    private static final int RENEW_EVERY_TICKS = 10;

    /** Time for a client that has only lost its connection to come back with the answers that it has. */
    private static final long AFTER_LOSS_MS = 5000;

    /** Where leases come from. */
    record Source(String broker, String group, long topicId) {}

    private record Held(long untilMs, String attemptId) {}

    private final GrpcClient client;
    private final Map<Source, Map<Long, Held>> held = new HashMap<>();
    private int ticks;

    LeaseRenewer(GrpcClient client) {
        this.client = client;
    }

    void add(Source source, List<MessageLeases.Leased> leases, long forMs, String attemptId) {
        Held until = new Held(MonotonicClock.nowMs() + forMs, attemptId);
        Map<Long, Held> own = held.computeIfAbsent(source, first -> new HashMap<>());
        leases.forEach(lease -> own.put(lease.id(), until));
    }

    void remove(Source source, List<Long> leases) {
        Map<Long, Held> own = held.get(source);
        if (own != null) {
            leases.forEach(own::remove);
        }
    }

    /** A client repeats the id of a receive whose answer it never saw. Those messages go out again, as no attempt. */
    void giveBackUnseen(String attemptId) {
        if (!attemptId.isEmpty()) {
            end(each -> each.attemptId().equals(attemptId), Settlement.Answer.GIVE_BACK);
        }
    }

    void giveBackAll() {
        end(any -> true, Settlement.Answer.GIVE_BACK);
    }

    /** That counts as an attempt, since a message may be what ended the client. */
    void lapseSoon() {
        end(any -> true, Settlement.Answer.extend(AFTER_LOSS_MS));
    }

    /** For an answer that was cut off. It is an attempt too, or a message that its client refuses would never end. */
    void lapseNow(Source source, List<Long> leases) {
        remove(source, leases);
        settle(source, leases, Settlement.Answer.extend(1));
    }

    void onTick() {
        long nowMs = MonotonicClock.nowMs();
        end(each -> each.untilMs() <= nowMs, Settlement.Answer.extend(1));
        held.values().removeIf(Map::isEmpty);
        if (++ticks % RENEW_EVERY_TICKS == 0) {
            held.forEach((source, own) -> settle(source, List.copyOf(own.keySet()), Settlement.Answer.extend(LEASE_MS))
                    .onSuccess(result -> remove(source, result.lapsed())));
        }
    }

    private void end(Predicate<Held> which, Settlement.Answer answer) {
        held.forEach((source, own) -> {
            List<Long> leases = new ArrayList<>();
            own.forEach((lease, its) -> {
                if (which.test(its)) {
                    leases.add(lease);
                }
            });
            if (!leases.isEmpty()) {
                remove(source, leases);
                settle(source, leases, answer);
            }
        });
    }

    /** It never throws. If nothing else is done after a failure, the leases lapse. */
    Future<Settlement.Result> settle(Source source, List<Long> leases, Settlement.Answer answer) {
        return Future.succeededFuture(new Settlement(source.group(), source.topicId(), leases, answer))
                .compose(settlement -> client.link(source.broker()).settle(settlement));
    }
}
