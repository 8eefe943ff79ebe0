package io.sluice.protocol.remoting;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.sluice.broker.api.BrokerInfo;
import io.sluice.broker.api.CallerContext;
import io.sluice.broker.api.LeaseService;
import io.sluice.broker.api.LocalTopic;
import io.sluice.broker.api.MessageLeases;
import io.sluice.broker.api.PopTerms;
import io.sluice.broker.api.PullConsumer;
import io.sluice.broker.api.PullService;
import io.sluice.broker.api.QueuedMessage;
import io.sluice.broker.api.ReceiveRequest;
import io.sluice.broker.api.TopicDirectory;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.command.Existing;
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
import io.sluice.wire.Consumption;
import io.sluice.wire.RetryProperties;
import io.sluice.wire.frame.Fields;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Pops, which are the leases of a shared group. A pop takes from all of the broker's queues, whichever it names. */
record PopHandler(
        CallerContext caller,
        BrokerInfo broker,
        TopicDirectory topics,
        LeaseService leases,
        PullConsumer consumer,
        HeartbeatSubscriptions subscriptions,
        RemotingClient client,
        MessageWriter.Host host) {
    private static final int NOTHING_CAME = 210;
    private static final int FROM_FIRST = 0;
    private static final long REST_MS = 500;

    /**
     * A push consumer acknowledges, and so loses, a message that fails its last attempt and was sent over 4 hours ago
     * by its clock. The rest is room for that clock and for a slow listener.
     */
    private static final long SURELY_YOUNG_MS = Duration.ofHours(1).toMillis();

    /** {@code clientRetries} is null unless it comes from a push consumer. */
    private record Pop(
            Frame head,
            String topic,
            ReceiveRequest receive,
            long untilMs,
            @Nullable Integer clientRetries) {}

    Future<Frame> pop(Header header, Frame head) {
        String group = header.text("consumerGroup");
        LocalTopic topic = topics.get(header.text("topic"));
        Filter filter = filterIn(header);
        PopTerms.Kind kind = kindIn(header);
        StartAt start = header.integer("initMode", FROM_FIRST) == FROM_FIRST ? StartAt.DEFAULT : StartAt.LATEST;
        int limit = Math.max(1, header.integer("maxMsgNums"));
        long leaseMs = Consumption.checkLease(header.number("invisibleTime"), 1);
        long untilMs = deadline(header.number("pollTime", 0));
        consumer.members().checkMayRead(group);

        boolean isMember = subscriptions.isMember(group);
        BooleanSupplier isCurrent = () -> !isMember || isCurrent(group, topic.name(), filter);
        Future<?> started = start.equals(StartAt.LATEST)
                ? consumer.offsets().startByDefault(group, topic.name())
                : Future.succeededFuture();
        Future<@Nullable Integer> retries = started.compose(
                done -> subscriptions.isPushed(group) ? client.retriesOf(group) : Future.succeededFuture());
        return retries.compose(allowed -> {
            ReceiveRequest receive = ReceiveRequest.over(
                    caller.address(), group, topic.id(), filter, start, limit, leaseMs, terms(kind, allowed));
            Pop pop = new Pop(head, topic.name(), receive, untilMs, allowed);
            return isCurrent.getAsBoolean()
                    ? poll(pop, isCurrent)
                    : caller.context().owner().timer(REST_MS).map(rested -> respond(pop, List.of()));
        });
    }

    /** Answers once a pop may find something, or when the time is up. It leases nothing. */
    Future<Frame> notification(Header header, Frame head) {
        String group = header.text("consumerGroup");
        long topicId = topics.get(header.text("topic")).id();
        ReceiveRequest receive = ReceiveRequest.over(
                caller.address(), group, topicId, filterIn(header), StartAt.DEFAULT, 0, 0, terms(kindIn(header), null));
        long untilMs = deadline(header.number("pollTime"));
        consumer.members().checkMayRead(group);

        // Only a group's first pop says where it starts, so the client is to make one.
        Catalog catalog = caller.principal().catalog();
        boolean isNew =
                catalog.subscriptions().find(Existing.group(catalog, group).id(), topicId) == null;
        return (isNew ? Future.succeededFuture(true) : awaitMessages(receive, untilMs))
                .map(hasAny -> Responses.success(head, new Fields().put("hasMsg", hasAny.toString())));
    }

    private static Filter filterIn(Header header) {
        return RemotingFilters.parse(header.text("expType", ""), header.text("exp", ""));
    }

    private static PopTerms.Kind kindIn(Header header) {
        return header.flag("order") ? PopTerms.Kind.ORDERED : PopTerms.Kind.UNORDERED;
    }

    private static PopTerms terms(PopTerms.Kind kind, @Nullable Integer retries) {
        return new PopTerms(Objects.requireNonNullElse(retries, SubscriptionSettings.DEFAULT_RETRIES), kind);
    }

    private static long deadline(long waitMs) {
        return MonotonicClock.nowMs() + Math.max(0, Math.min(waitMs, PullService.MAX_WAIT_MS));
    }

    /**
     * One connection carries all of a client's groups, so it outlasts a consumer that has left with a pop waiting. And
     * the client drops what the tags that it had when it popped do not match.
     */
    private boolean isCurrent(String group, String topic, Filter filter) {
        HeartbeatSubscriptions.Subscribed told = subscriptions.find(group, topic);
        return told == null ? subscriptions.isMember(group) : told.filter().equals(filter);
    }

    private Future<Frame> poll(Pop pop, BooleanSupplier isCurrent) {
        consumer.members().checkMayRead(pop.receive().group());
        return leases.receive(pop.receive(), isCurrent).compose(got -> {
            long leftMs = pop.untilMs() - MonotonicClock.nowMs();
            return !got.leases().isEmpty() || leftMs <= 0 || !isCurrent.getAsBoolean()
                    ? Future.succeededFuture(respond(pop, got.leases()))
                    : unlessStopping(
                            leases.receive(pop.receive().waiting(leftMs), isCurrent)
                                    .compose(ready -> poll(pop, isCurrent)),
                            () -> respond(pop, List.of()));
        });
    }

    private Future<Boolean> awaitMessages(ReceiveRequest receive, long untilMs) {
        return leases.receive(receive.waiting(untilMs - MonotonicClock.nowMs()), () -> true)
                .compose(woken -> woken.isReady() || untilMs <= MonotonicClock.nowMs()
                        ? Future.succeededFuture(woken.isReady())
                        : unlessStopping(
                                Future.succeededFuture().compose(again -> awaitMessages(receive, untilMs)),
                                () -> false));
    }

    /**
     * A master that hands over ends every wait. After an error the client would rest for 3 s, and not ask again at
     * once.
     */
    private static <T> Future<T> unlessStopping(Future<T> afterWait, Supplier<T> nothing) {
        return afterWait.recover(failure -> SluiceException.from(failure).code() == ErrorCode.UNAVAILABLE
                ? Future.succeededFuture(nothing.get())
                : Future.failedFuture(failure));
    }

    /** A message whose properties leave no room for a handle goes alone, and the client builds one from the header. */
    private Frame respond(Pop pop, List<MessageLeases.Leased> got) {
        ReceiveRequest receive = pop.receive();
        MessageWriter writer = new MessageWriter(pop.topic(), host, Dialect.of(pop.head()));
        ByteBuf body = Unpooled.buffer(0);
        for (MessageLeases.Leased lease : got) {
            Map<String, String> more =
                    Map.of(PopHandle.PROPERTY, PopHandle.of(lease, receive.timeoutMs(), broker.name()));
            QueuedMessage message = lease.queued(shownFailures(pop, lease));
            if (!RemotingProperties.fit(lease.attributes(), more)) {
                leases.giveBack(
                        receive,
                        got.stream().filter(other -> other.id() != lease.id()).toList());
                writer.write(message, Map.of(), body.clear());
                Fields fields = AckHandler.fields(receive.timeoutMs(), lease.serial());
                return pop.head().response(Responses.SUCCESS, null, fields.put("restNum", 0), body);
            }
            RetryProperties.Place shown =
                    RetryProperties.shownPlace(message.queue(), message.offset(), message.attributes());
            writer.write(message.at(shown.queue(), shown.offset()), more, body);
        }
        // Without this field the client would put handles of its own in place of ours.
        Fields fields = AckHandler.fields(receive.timeoutMs(), 0)
                .put("startOffsetInfo", "0 0 0")
                .put("restNum", 0);
        return pop.head().response(got.isEmpty() ? NOTHING_CAME : Responses.SUCCESS, null, fields, body);
    }

    /**
     * The broker alone gives up on a message. The client would acknowledge one unread that shows more failures than it
     * allows, so no count is shown that it would act on.
     */
    private int shownFailures(Pop pop, MessageLeases.Leased lease) {
        Integer allowed = pop.clientRetries();
        if (allowed == null) {
            return lease.attempt() - 1;
        }
        boolean isYoung = broker.clock().millis() - lease.attributes().bornTimeMs() < SURELY_YOUNG_MS;
        return Math.min(lease.attempt() - 1, isYoung ? allowed : Math.max(0, allowed - 1));
    }
}
