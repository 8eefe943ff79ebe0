package io.sluice.broker.lease;

import io.sluice.broker.group.Holdings;
import io.sluice.broker.group.Member;
import io.sluice.broker.group.Presence;
import io.sluice.broker.group.Terms;
import io.sluice.model.ErrorCode;
import io.sluice.model.Filter;
import io.sluice.model.Names;
import io.sluice.model.SluiceException;
import io.sluice.model.Text;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Holds a group's queues of one topic, and lends their messages. It is either the member that stands in for all who
 * borrow under one name, or the <em>pool</em>, from which all the members of a shared group borrow.
 */
final class Lender implements Member.Assigned {
    private static final int MAX_LOANS = 10_000;
    private static final int MAX_POOL_LOANS = 50_000;
    private static final int MAX_BYTES = 1 << 20;

    /** With the largest message on top of this, an answer still fits in a frame. */
    private static final int MAX_FRAME_BYTES = 512 << 10;

    private static final int MAX_READS_PER_REQUEST = 64;
    private static final long DEFAULT_TIMEOUT_MS = 30_000;
    private static final long MAX_WAIT_MS = 10_000;
    private static final long LEAVE_AFTER_NS = TimeUnit.SECONDS.toNanos(30);

    /** The pool has no address, and reads with each request's filter. */
    record Identity(String id, String name, @Nullable InetSocketAddress address, long topicId, Filter filter) {
        static Identity pool(long topicId) {
            return new Identity("shared", "", null, topicId, Filter.ALL);
        }

        /** The id is the same on every broker, so that they deal their queues alike. */
        static Identity named(String name, Borrow first) {
            return new Identity(
                    Names.checkClientId("http@" + name),
                    name,
                    first.caller(),
                    first.topicId(),
                    Filter.parse(first.tags()));
        }
    }

    private final Identity identity;
    private final Tools tools;
    private final Holdings holdings;

    /** In the order of their next turns. */
    private final Map<Integer, Line> lines = new LinkedHashMap<>();

    private final Set<Promise<Loans>> waiting = new HashSet<>();
    private Terms terms;
    private Future<?> lastRequest = Future.succeededFuture();
    private long usedAtNs = System.nanoTime();
    private boolean over;

    Lender(Identity identity, Terms terms, Tools tools, Function<Member.Assigned, Holdings> holdings) {
        this.identity = identity;
        this.terms = terms;
        this.tools = tools;
        this.holdings = holdings.apply(this);
    }

    @Override
    public String id() {
        return identity.id();
    }

    @Override
    public String name() {
        return identity.name();
    }

    @Override
    public @Nullable InetSocketAddress address() {
        return identity.address();
    }

    @Override
    public long topicId() {
        return identity.topicId();
    }

    @Override
    public boolean isPool() {
        return identity.address() == null;
    }

    @Override
    public Filter filter() {
        return identity.filter();
    }

    @Override
    public Presence.Kind kind() {
        return Presence.Kind.HTTP;
    }

    @Override
    public void onSteer(Terms next) {
        onOwnLoop(() -> {
            terms = next;
            lines.values().forEach(Line::steer);
        });
    }

    @Override
    public void onGrant(int queue, long token) {
        onOwnLoop(() -> {
            Line line = new Line(holdings.take(queue, token, terms), this, tools);
            lines.put(queue, line);
            line.open();
        });
    }

    @Override
    public void onRevoke(int queue, long token) {
        onOwnLoop(() -> {
            if (holdings.find(queue, token) != null) {
                Objects.requireNonNull(lines.get(queue)).revoke();
            }
        });
    }

    @Override
    public void onEnded(SluiceException reason) {
        onOwnLoop(() -> leave("was ended: " + reason.getMessage()));
    }

    /** Keeps a named one in its group, or throws if the request does not suit it. */
    void attend(Borrow request) {
        if (!Filter.parse(request.tags()).equals(filter())) {
            throw new SluiceException(
                    ErrorCode.IN_USE,
                    "The member %s reads with the filter %s. Ask for that, or give another member's name."
                            .formatted(Text.quote(name()), Text.quote(filter().toString())));
        }
        usedAtNs = System.nanoTime();
    }

    Future<Loans> serve(Borrow request) {
        usedAtNs = System.nanoTime();
        int bytes = request.member() == null ? MAX_FRAME_BYTES : MAX_BYTES;
        Wanted wanted =
                new Wanted(Filter.parse(request.tags()), request.limit(), bytes, timeoutMs(request), request.pop());
        if (request.limit() == 0) {
            checkRoom();
            return await(wanted.takes(), request.waitMs());
        }
        List<Line.Lent> lent = new ArrayList<>();
        Future<?> read = lastRequest.transform(done -> lend(wanted, lent, MAX_READS_PER_REQUEST));
        lastRequest = read;
        // The next request need not wait for these leases to be synced.
        return read.compose(
                        done -> Future.all(lent.stream().map(Line.Lent::kept).toList()))
                .map(kept -> new Loans(
                        lent.stream().flatMap(each -> each.loans().stream()).toList()));
    }

    Terms terms() {
        return terms;
    }

    Holdings holdings() {
        return holdings;
    }

    void wake() {
        List.copyOf(waiting).forEach(each -> each.tryComplete(Loans.NONE));
    }

    boolean isOver() {
        return over;
    }

    boolean isIdle() {
        if (!waiting.isEmpty() || loans() > 0) {
            usedAtNs = System.nanoTime();
        }
        return System.nanoTime() - usedAtNs > LEAVE_AFTER_NS;
    }

    /** As {@link Holdings#leave}. */
    Future<?> leave(String how) {
        over = true;
        Future<?> left = holdings.leave(how);
        lines.values().forEach(Line::close);
        lines.clear();
        wake();
        return left;
    }

    private Future<Void> lend(Wanted wanted, List<Line.Lent> lent, int readsLeft) {
        int room = Math.min(wanted.count(), lent.isEmpty() ? checkRoom() : room());
        Line line = room <= 0 || readsLeft == 0 || wanted.bytes() <= 0 ? null : nextReady(wanted.takes());
        if (line == null) {
            return Future.succeededFuture();
        }
        return line.lend(wanted.atMost(room))
                .compose(
                        more -> {
                            if (!more.loans().isEmpty()) {
                                lent.add(more);
                            }
                            return lend(wanted.less(more.loans()), lent, readsLeft - 1);
                        },
                        failure -> lent.isEmpty() ? Future.failedFuture(failure) : Future.succeededFuture());
    }

    private @Nullable Line nextReady(Filter takes) {
        for (Map.Entry<Integer, Line> each : lines.entrySet()) {
            Line line = each.getValue();
            if (line.isReady(takes)) {
                int queue = each.getKey();
                lines.remove(queue);
                lines.put(queue, line);
                return line;
            }
        }
        return null;
    }

    private Future<Loans> await(Filter takes, long waitMs) {
        if (over || lines.values().stream().anyMatch(line -> line.isReady(takes))) {
            return Future.succeededFuture(Loans.NONE);
        }
        Vertx vertx = tools.context().owner();
        Promise<Loans> woken = Promise.promise();
        long timer = vertx.setTimer(Math.max(1, Math.min(waitMs, MAX_WAIT_MS)), late -> woken.tryComplete(Loans.NONE));
        waiting.add(woken);
        return woken.future().andThen(done -> {
            waiting.remove(woken);
            vertx.cancelTimer(timer);
        });
    }

    private long timeoutMs(Borrow request) {
        Long set = terms.settings().timeoutMs();
        if (request.timeoutMs() > 0) {
            return request.timeoutMs();
        }
        return set == null || set == 0 ? DEFAULT_TIMEOUT_MS : set;
    }

    private int checkRoom() {
        if (room() <= 0) {
            throw new SluiceException(
                    ErrorCode.LIMIT_REACHED,
                    "Too much is unacknowledged: a broker lends a member %s, a shared group %s, and %s in all."
                            .formatted(MAX_LOANS, MAX_POOL_LOANS, Ledger.MAX_LOANS));
        }
        return room();
    }

    private int room() {
        return Math.min(
                (isPool() ? MAX_POOL_LOANS : MAX_LOANS) - loans(),
                Ledger.MAX_LOANS - tools.ledger().size());
    }

    private int loans() {
        return lines.values().stream().mapToInt(Line::loans).sum();
    }

    private void onOwnLoop(Runnable step) {
        tools.context().runOnContext(ignored -> {
            if (!over) {
                step.run();
            }
        });
    }
}
