package io.sluice.protocol.remoting;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.sluice.broker.Session;
import io.sluice.broker.fetch.LongPolls;
import io.sluice.broker.lease.MessageLeases;
import io.sluice.broker.lease.PopTerms;
import io.sluice.broker.lease.ReceiveRequest;
import io.sluice.broker.topic.OpenTopic;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupSettings;
import io.sluice.model.ErrorCode;
import io.sluice.model.Filter;
import io.sluice.model.SluiceException;
import io.sluice.model.StartAt;
import io.sluice.model.SubscriptionSettings;
import io.sluice.protocol.remoting.codec.Dialect;
import io.sluice.protocol.remoting.codec.Header;
import io.sluice.protocol.remoting.codec.MessageWriter;
import io.sluice.protocol.remoting.codec.PopHandle;
import io.sluice.protocol.remoting.codec.RemotingProperties;
import io.sluice.protocol.remoting.codec.Responses;
import io.sluice.thread.MonotonicClock;
import io.sluice.wire.call.Receive;
import io.sluice.wire.call.Settlement;
import io.sluice.wire.frame.Fields;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Pops, which are the leases of a shared group. A pop takes from all of the broker's queues, whichever it names. */
final class PopHandler {
    private static final int NOTHING_CAME = 210;
    private static final int NO_MESSAGE = 208;
    private static final int FROM_FIRST = 0;
    private static final long REST_MS = 500;

    /**
     * A push consumer acknowledges, and so loses, a message that fails its last attempt and was sent over 4 hours ago by
     * its clock. The rest is room for that clock and for a slow listener.
     */
    private static final long SURELY_YOUNG_MS = Duration.ofHours(1).toMillis();

    /** {@code clientRetries} is null unless it comes from a push consumer. */
    private record Pop(
            Frame head,
            Dialect dialect,
            String topic,
            ReceiveRequest borrow,
            long untilMs,
            @Nullable Integer clientRetries) {}

    private final Session session;
    private final MemberHandler members;
    private final StartHandler starts;
    private final RunningInfos infos;
    private final MessageWriter.Host host;
    private final Map<RemotingMember, Future<Integer>> retries = new WeakHashMap<>();

    PopHandler(
            Session session, MemberHandler members, StartHandler starts, RunningInfos infos, MessageWriter.Host host) {
        this.session = session;
        this.members = members;
        this.starts = starts;
        this.infos = infos;
        this.host = host;
    }

    Future<Frame> pop(Frame request) {
        Header header = new Header(request.fields());
        if (header.flag("order")) {
            throw new SluiceException(
                    ErrorCode.UNSUPPORTED, "A pop cannot ask for order. Set the subscription's 'order' instead.");
        }
        OpenTopic topic = session.topics().get(header.text("topic"));
        Filter filter = RemotingFilters.parse(header.text("expType", ""), header.text("exp", ""));
        boolean fromFirst = header.integer("initMode", FROM_FIRST) == FROM_FIRST;
        int limit = Math.max(1, header.integer("maxMsgNums"));
        long leaseMs = Receive.checkLease(header.number("invisibleTime"), 1);
        long untilMs =
                MonotonicClock.nowMs() + Math.max(0, Math.min(header.number("pollTime", 0), LongPolls.MAX_WAIT_MS));
        Group group = session.groups().get(header.text("consumerGroup"));
        members.standingIn(group).check(group);
        RemotingMember member = members.find(group.name());
        Frame head = request.head();
        Dialect dialect = Dialect.of(request);
        boolean startsByDefault = !fromFirst && group.mode() == GroupSettings.Mode.SHARED;
        return (startsByDefault ? starts.startByDefault(group, topic) : Future.succeededFuture())
                .compose(started -> retriesOf(member, head))
                .compose(clientRetries -> {
                    ReceiveRequest borrow = ReceiveRequest.over(
                            session.connection(),
                            group.name(),
                            topic.id(),
                            filter,
                            fromFirst ? StartAt.EARLIEST : StartAt.LATEST,
                            limit,
                            leaseMs,
                            new PopTerms(
                                    Objects.requireNonNullElse(clientRetries, SubscriptionSettings.DEFAULT_RETRIES)));
                    Pop pop = new Pop(head, dialect, topic.name(), borrow, untilMs, clientRetries);
                    BooleanSupplier isCurrent = () -> member == null || isCurrent(pop, filter);
                    return isCurrent.getAsBoolean() ? poll(pop, isCurrent) : nothingAfterARest(pop);
                });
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
        long topicId = handle.topicId() != 0
                ? handle.topicId()
                : session.topics().get(header.text("topic")).id();
        Frame head = request.head();
        Fields fields = fields(answer.ms(), handle.serial());
        return session.borrower()
                .settle(new Settlement(header.text("consumerGroup"), topicId, List.of(handle.loan()), answer))
                .map(result -> result.lapsed().isEmpty()
                        ? Responses.success(head, fields)
                        : head.response(
                                NO_MESSAGE,
                                "The lease has lapsed, or was settled before.",
                                fields,
                                Unpooled.EMPTY_BUFFER));
    }

    /** A pop does not say how many retries its application allows, so the client is asked, once it has answered. */
    private Future<@Nullable Integer> retriesOf(@Nullable RemotingMember member, Frame request) {
        if (member == null || !member.isPushed()) {
            return Future.succeededFuture();
        }
        return retries.compute(
                        member,
                        (same, known) -> known != null && !known.failed()
                                ? known
                                : infos.ask(request, member.group().name()).map(RunningInfos.RunningInfo::retries))
                .<@Nullable Integer>map(count -> count);
    }

    /**
     * One connection carries all of a client's groups, so it outlasts a consumer that has left with a pop waiting. And
     * the client drops what the tags that it had when it popped do not match.
     */
    private boolean isCurrent(Pop pop, Filter filter) {
        RemotingMember member = members.find(pop.borrow().group());
        return member != null && filter.equals(member.interests().getOrDefault(pop.topic(), filter));
    }

    private Future<Frame> nothingAfterARest(Pop pop) {
        return session.context().owner().timer(REST_MS).map(rested -> respond(pop, List.of()));
    }

    private Future<Frame> poll(Pop pop, BooleanSupplier isCurrent) {
        Group group = session.groups().get(pop.borrow().group());
        members.standingIn(group).check(group);
        return session.borrower().take(pop.borrow(), isCurrent).compose(lent -> {
            long leftMs = pop.untilMs() - MonotonicClock.nowMs();
            return !lent.loans().isEmpty() || leftMs <= 0 || !isCurrent.getAsBoolean()
                    ? Future.succeededFuture(respond(pop, lent.loans()))
                    : session.borrower().await(pop.borrow(), leftMs).compose(ready -> poll(pop, isCurrent));
        });
    }

    /** A message whose properties leave no room for a handle goes alone, and the client builds one from the header. */
    private Frame respond(Pop pop, List<MessageLeases.Loan> loans) {
        ReceiveRequest borrow = pop.borrow();
        MessageWriter writer = new MessageWriter(pop.topic(), host, pop.dialect());
        ByteBuf body = Unpooled.buffer(0);
        for (MessageLeases.Loan loan : loans) {
            String handle = PopHandle.of(
                    loan, borrow.timeoutMs(), borrow.topicId(), session.topics().broker());
            Map<String, String> more = Map.of(PopHandle.PROPERTY, handle);
            if (!RemotingProperties.fit(loan.attributes(), more)) {
                List<Long> others = loans.stream()
                        .map(MessageLeases.Loan::id)
                        .filter(id -> id != loan.id())
                        .toList();
                session.borrower()
                        .settle(new Settlement(borrow.group(), borrow.topicId(), others, Settlement.Answer.GIVE_BACK));
                writer.write(loan, shownFailures(pop, loan), Map.of(), body.clear());
                return pop.head()
                        .response(
                                Responses.SUCCESS,
                                null,
                                fields(borrow.timeoutMs(), loan.serial()).put("restNum", 0),
                                body);
            }
            writer.write(loan, shownFailures(pop, loan), more, body);
        }
        // Without this field the client would put handles of its own in place of ours.
        Fields fields =
                fields(borrow.timeoutMs(), 0).put("startOffsetInfo", "0 0 0").put("restNum", 0);
        return pop.head().response(loans.isEmpty() ? NOTHING_CAME : Responses.SUCCESS, null, fields, body);
    }

    /**
     * The broker alone gives up on a message. The client would acknowledge one unread that shows more failures than it
     * allows, so no count is shown that it would act on.
     */
    private static int shownFailures(Pop pop, MessageLeases.Loan loan) {
        Integer allowed = pop.clientRetries();
        if (allowed == null) {
            return loan.attempt() - 1;
        }
        boolean isYoung = System.currentTimeMillis() - loan.attributes().bornTimeMs() < SURELY_YOUNG_MS;
        return Math.min(loan.attempt() - 1, isYoung ? allowed : Math.max(0, allowed - 1));
    }

    private static Fields fields(long leaseMs, int serial) {
        return new Fields()
                .put("popTime", System.currentTimeMillis())
                .put("invisibleTime", leaseMs)
                .put("reviveQid", serial);
    }
}
