package io.sluice.broker.calls;

import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.sluice.broker.Session;
import io.sluice.broker.group.Member;
import io.sluice.broker.group.OwnedQueues;
import io.sluice.broker.group.SubscriptionConfig;
import io.sluice.broker.lease.MessageLeases;
import io.sluice.broker.lease.ReceiveRequest;
import io.sluice.broker.operate.StoredMessage;
import io.sluice.broker.retry.RetryDecision;
import io.sluice.catalog.Group;
import io.sluice.model.Compression;
import io.sluice.model.Filter;
import io.sluice.model.SluiceException;
import io.sluice.model.StartAt;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.BatchBuilder;
import io.sluice.wire.call.Body;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.Commit;
import io.sluice.wire.call.ConfigPush;
import io.sluice.wire.call.Deliver;
import io.sluice.wire.call.Ended;
import io.sluice.wire.call.Fail;
import io.sluice.wire.call.QueueGrant;
import io.sluice.wire.call.Receive;
import io.sluice.wire.call.ReceiveResult;
import io.sluice.wire.call.Revoke;
import io.sluice.wire.call.Subscribe;
import io.vertx.core.Future;
import java.net.InetSocketAddress;
import java.util.List;

/** A Sluice consumer as a member of its group: what the broker decides for it goes out as pushes. */
final class Subscriber implements Member.Assigned {
    private static final ByteBufAllocator HEAP = new UnpooledByteBufAllocator(false);

    private final Session session;
    private final Subscribe request;
    private final StartAt start;
    private final Runnable onOver;
    private final OwnedQueues holdings;
    private final Streams streams;
    private SubscriptionConfig terms;
    private boolean over;

    Subscriber(Session session, Group group, Subscribe request, StartAt start, Runnable onOver) {
        this.session = session;
        this.request = request;
        this.start = start;
        this.onOver = onOver;
        this.terms = session.groups().terms(group, request.topicId());
        this.holdings = new OwnedQueues(
                group, this, session.members(), session.progress(), session.failures(), session.relay());
        this.streams = new Streams(session, request, terms, failure -> end(SluiceException.from(failure)));
    }

    @Override
    public String id() {
        return request.member();
    }

    @Override
    public String name() {
        return request.name();
    }

    @Override
    public InetSocketAddress address() {
        return session.connection().remoteAddress();
    }

    @Override
    public long topicId() {
        return request.topicId();
    }

    @Override
    public Filter filter() {
        return request.filter();
    }

    @Override
    public void onSteer(SubscriptionConfig next) {
        onOwnLoop(() -> {
            terms = next;
            push(
                    Call.STEER,
                    new ConfigPush(
                            request.subscription(),
                            next.version(),
                            next.isBroadcast(),
                            next.isShared(),
                            next.settings(),
                            List.copyOf(next.pausedQueues())));
            streams.steer(next);
        });
    }

    @Override
    public void onGrant(int queue, long token) {
        onOwnLoop(() -> {
            OwnedQueues.Held held = holdings.take(queue, token, terms);
            push(Call.GRANT, new QueueGrant(request.subscription(), queue, token, held.offset()));
            streams.open(held);
        });
    }

    @Override
    public void onRevoke(int queue, long token) {
        onOwnLoop(() -> {
            if (holdings.find(queue, token) != null) {
                streams.close(queue);
                push(Call.REVOKE, new Revoke(request.subscription(), queue, token));
                session.context().owner().setTimer(Revoke.MAX_WAIT_MS, late -> holdings.release(queue, token));
            }
        });
    }

    @Override
    public void onEnded(SluiceException reason) {
        onOwnLoop(() -> end(reason));
    }

    void addCredit(int bytes) {
        streams.addCredit(bytes);
    }

    Future<?> commit(List<Commit.Position> positions) {
        List<Commit.Position> released = positions.stream()
                .filter(each -> each.release() && holdings.find(each.queue(), each.token()) != null)
                .toList();
        Future<?> stored = holdings.commit(positions);
        released.forEach(each -> streams.close(each.queue()));
        return stored;
    }

    Future<?> fail(Fail fail) {
        return holdings.fail(
                fail.queue(),
                fail.token(),
                fail.offset(),
                new RetryDecision(fail.failures(), fail.retryAfterMs(), fail.error()));
    }

    Future<Body> take(Receive take) {
        session.members().checkActive(terms.group(), this);
        ReceiveRequest borrow = ReceiveRequest.over(
                session.connection(), request.group(), topicId(), filter(), start, take.limit(), take.leaseMs(), null);
        return take.limit() == 0
                ? session.borrower().await(borrow, take.waitMs()).map(new ReceiveResult(List.of()))
                : session.borrower()
                        .take(borrow, () -> !over)
                        .map(lent -> new ReceiveResult(
                                lent.loans().stream().map(Subscriber::onWire).toList()));
    }

    /** As {@link OwnedQueues#leave}. */
    Future<?> leave(String how) {
        if (!over) {
            over = true;
            streams.closeAll();
            onOver.run();
        }
        return holdings.leave(how);
    }

    private void end(SluiceException reason) {
        if (!over) {
            push(Call.ENDED, new Ended(request.subscription(), reason.code(), reason.getMessage()));
            leave("was ended: " + reason.getMessage());
        }
    }

    private static ReceiveResult.Loan onWire(MessageLeases.Loan loan) {
        StoredMessage message = loan.message();
        Batch batch = new BatchBuilder()
                .add(loan.attributes(), message.body(), message.compression())
                .build(HEAP, Compression.NONE);
        return new ReceiveResult.Loan(
                loan.id(),
                loan.queue(),
                loan.expiresAtMs() - System.currentTimeMillis(),
                "",
                new Deliver.Item(message.offset(), message.storeTimeMs(), batch));
    }

    private void push(Call call, Body body) {
        session.connection().send(call.oneWay(body, session.connection().allocator()));
    }

    private void onOwnLoop(Runnable step) {
        session.context().runOnContext(ignored -> {
            if (!over) {
                step.run();
            }
        });
    }
}
