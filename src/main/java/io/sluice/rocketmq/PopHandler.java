package io.sluice.rocketmq;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.sluice.broker.Session;
import io.sluice.broker.fetch.LongPolls;
import io.sluice.broker.group.Groups;
import io.sluice.broker.lease.Borrow;
import io.sluice.broker.lease.Loans;
import io.sluice.broker.topic.OpenTopic;
import io.sluice.catalog.Group;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.StartAt;
import io.sluice.rocketmq.codec.Header;
import io.sluice.rocketmq.codec.MessageWriter;
import io.sluice.rocketmq.codec.PopHandle;
import io.sluice.rocketmq.codec.Responses;
import io.sluice.rocketmq.codec.StockProperties;
import io.sluice.thread.Steady;
import io.sluice.wire.call.Settlement;
import io.sluice.wire.call.Take;
import io.sluice.wire.frame.Fields;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;

/** Pops, which are the leases of a shared group. A pop takes from all of the broker's queues, whichever it names. */
record PopHandler(Session session, MemberHandler members) {
    private static final int NOTHING_CAME = 210;
    private static final int NO_MESSAGE = 208;
    private static final int FROM_FIRST = 0;

    private record Pop(Frame head, String topic, Borrow borrow, long untilMs) {}

    Future<Frame> pop(Frame request) {
        Header header = new Header(request.fields());
        if (Boolean.parseBoolean(header.text("order", ""))) {
            throw new SluiceException(
                    ErrorCode.UNSUPPORTED, "A pop cannot ask for order. Set the subscription's 'order' instead.");
        }
        OpenTopic topic = session.topics().get(header.text("topic"));
        String group = header.text("consumerGroup");
        Borrow borrow = Borrow.over(
                session.connection(),
                group,
                topic.id(),
                StockFilters.parse(header.text("expType", ""), header.text("exp", "")),
                header.integer("initMode", FROM_FIRST) == FROM_FIRST ? StartAt.EARLIEST : end(group, topic),
                Math.max(1, header.integer("maxMsgNums")),
                Take.checkLease(header.number("invisibleTime"), 1));
        long waitMs = Math.max(0, Math.min(header.number("pollTime", 0), LongPolls.MAX_WAIT_MS));
        // One connection carries all of a client's groups, so it outlasts a consumer that has left with a pop waiting.
        boolean wasMember = members.find(group) != null;
        BooleanSupplier there = () -> !wasMember || members.find(group) != null;
        return poll(new Pop(request.head(), topic.name(), borrow, Steady.nowMs() + waitMs), there);
    }

    Future<Frame> acknowledge(Frame request) {
        return settle(request, Settlement.Answer.ACK);
    }

    /** A client also reports a failure so: it sets the time to its back-off, and lets the lease lapse. */
    Future<Frame> extend(Frame request) {
        long leaseMs = new Header(request.fields()).number("invisibleTime");
        return settle(request, Settlement.Answer.extend(leaseMs == 0 ? 1 : leaseMs));
    }

    private Future<Frame> settle(Frame request, Settlement.Answer answer) {
        Header header = new Header(request.fields());
        PopHandle handle = PopHandle.parse(header.text("extraInfo"));
        Frame head = request.head();
        Fields fields = fields(answer.ms(), handle.topicId());
        return session.borrower()
                .settle(new Settlement(header.text("consumerGroup"), handle.topicId(), List.of(handle.loan()), answer))
                .map(result -> result.lapsed().isEmpty()
                        ? Responses.success(head, fields)
                        : head.response(
                                NO_MESSAGE,
                                "The lease has lapsed, or was settled before.",
                                fields,
                                Unpooled.EMPTY_BUFFER));
    }

    /** As {@link StockMember#startIn} has it, once the heartbeat has come. */
    private StartAt end(String group, OpenTopic topic) {
        StockMember member = members.find(group);
        return Objects.requireNonNullElse(
                member == null ? null : member.startIn(topic.name()), Groups.pinned(StartAt.LATEST));
    }

    private Future<Frame> poll(Pop pop, BooleanSupplier there) {
        Group group = session.groups().get(pop.borrow().group());
        members.standingIn(group).check(group);
        return session.borrower().take(pop.borrow(), there).compose(lent -> {
            long leftMs = pop.untilMs() - Steady.nowMs();
            return !lent.loans().isEmpty() || leftMs <= 0 || !there.getAsBoolean()
                    ? Future.succeededFuture(respond(pop, lent))
                    : session.borrower().await(pop.borrow(), leftMs).compose(ready -> poll(pop, there));
        });
    }

    private Frame respond(Pop pop, Loans lent) {
        Borrow borrow = pop.borrow();
        MessageWriter writer = new MessageWriter(pop.topic(), session.brokerAddress());
        ByteBuf body = Unpooled.buffer(0);
        for (Loans.Loan loan : lent.loans()) {
            String handle = PopHandle.of(
                    loan, borrow.timeoutMs(), borrow.topicId(), session.topics().broker());
            Map<String, String> more = Map.of(PopHandle.PROPERTY, handle);
            String fault = StockProperties.fit(loan.attributes(), more)
                    ? loan.message().bodyError()
                    : "Its properties leave no room for a pop's handle.";
            if (fault == null) {
                writer.write(loan, more, body);
            } else {
                session.borrower()
                        .settle(new Settlement(
                                borrow.group(), borrow.topicId(), List.of(loan.id()), Settlement.Answer.fail(fault)));
            }
        }
        // Without this field the client would put handles of its own in place of ours.
        Fields fields = fields(borrow.timeoutMs(), borrow.topicId())
                .put("startOffsetInfo", "0 0 0")
                .put("restNum", 0);
        return pop.head().response(writer.written() > 0 ? Responses.SUCCESS : NOTHING_CAME, null, fields, body);
    }

    private static Fields fields(long leaseMs, long topicId) {
        return new Fields()
                .put("popTime", System.currentTimeMillis())
                .put("invisibleTime", leaseMs)
                .put("reviveQid", topicId);
    }
}
