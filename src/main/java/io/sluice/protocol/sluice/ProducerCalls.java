package io.sluice.protocol.sluice;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.sluice.broker.api.Appended;
import io.sluice.broker.api.BrokerSession;
import io.sluice.broker.api.CallerContext;
import io.sluice.broker.api.Client;
import io.sluice.broker.api.NameRegistration;
import io.sluice.broker.api.Publisher;
import io.sluice.broker.api.TopicDirectory;
import io.sluice.broker.api.TransactionService;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.command.CreateOnFirstSend;
import io.sluice.catalog.command.CreateTopic;
import io.sluice.catalog.command.Placing;
import io.sluice.catalog.command.TopicEdit;
import io.sluice.model.Names;
import io.sluice.model.SendFailure;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.Check;
import io.sluice.wire.call.CopyIn;
import io.sluice.wire.call.CreateTopicRequest;
import io.sluice.wire.call.Decide;
import io.sluice.wire.call.Decided;
import io.sluice.wire.call.Prepare;
import io.sluice.wire.call.Produce;
import io.sluice.wire.call.Produced;
import io.sluice.wire.call.Recall;
import io.sluice.wire.call.RegisterProducer;
import io.sluice.wire.call.Reply;
import io.sluice.wire.call.RouteAnswer;
import io.sluice.wire.frame.Connection;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Future;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;

/** The calls of the producers on one connection. Batches are stored straight from their request's memory. */
final class ProducerCalls {
    private static final ByteBufAllocator HEAP = new UnpooledByteBufAllocator(false);

    private final CallerContext caller;
    private final Client client;
    private final InstantSource clock;
    private final TopicDirectory topics;
    private final Publisher publisher;
    private final TransactionService transactions;

    private final NameRegistration groups;
    private final NameRegistration requester;

    ProducerCalls(Connection connection, CallerContext caller, BrokerSession session) {
        this.caller = caller;
        this.client = session.client();
        this.clock = session.info().clock();
        this.topics = session.topics();
        this.publisher = session.publisher();
        this.transactions = session.transactions();

        this.groups = transactions.register(check -> {
            Batch batch = check.message().batch();
            Frame question =
                    Call.CHECK.oneWay(new Check(check.id(), check.group(), check.topic(), check.number(), batch), HEAP);
            caller.context().runOnContext(turn -> connection.send(question));
        });
        this.requester = session.replies()
                .register(reply ->
                        connection.send(Call.REPLIED.oneWay(new Reply(reply.batch()), connection.allocator())));
    }

    Future<Produced> produce(Produce request, ByteBuf memory) {
        memory.retain();
        List<Future<Produced.Result>> results = new ArrayList<>(request.items().size());
        for (Produce.Item item : request.items()) {
            long dueMs = Produce.Item.resolve(item.dueMs(), clock.millis());
            results.add(publisher
                    .send(item.topicId(), item.queue(), item.sequence(), dueMs, item.batch(), caller.address())
                    .map(stored -> Produced.Result.stored(
                            item.dueMs() < 0 && stored.offset() < 0 ? -stored.dueMs() : stored.offset()))
                    .otherwise(failure -> Produced.Result.failed((SendFailure) failure)));
        }
        return Future.join(results)
                .andThen(done -> memory.release())
                .map(done -> new Produced(results.stream().map(Future::result).toList()));
    }

    Future<?> copyIn(CopyIn copy, ByteBuf memory) {
        memory.retain();
        return publisher
                .copyIn(copy.topicId(), copy.queue(), copy.end(), copy.offset(), copy.batch(), caller.address())
                .andThen(done -> memory.release());
    }

    Future<Produced> prepare(Prepare request, ByteBuf memory) {
        long dueMs = Produce.Item.resolve(request.dueMs(), clock.millis());
        TransactionService.Half half =
                new TransactionService.Half(request.id(), request.group(), 0, dueMs, request.batch());
        memory.retain();
        return transactions
                .prepare(request.topicId(), request.queue(), half)
                .andThen(done -> memory.release())
                .map(Produced.Result.stored(Appended.NO_OFFSET))
                .otherwise(failure -> Produced.Result.failed((SendFailure) failure))
                .map(result -> new Produced(List.of(result)));
    }

    Future<Decided> decide(Decide request) {
        return transactions
                .decide(request.id(), request.group(), request.commit())
                .map(outcome -> new Decided(outcome.committed(), outcome.queue(), outcome.offset()));
    }

    Future<?> register(RegisterProducer request) {
        request.groups().forEach(Names::checkGroup);
        groups.set(request.groups());
        client.setProducerGroups(request.groups());
        requester.set(request.replyTo().isEmpty() ? List.of() : List.of(RegisterProducer.addressOf(request.replyTo())));
        return Future.succeededFuture();
    }

    Future<RouteAnswer> create(CreateTopicRequest request) {
        RequestContext cause = caller.causedBy("client " + request.clientId());
        Integer queues = request.queues() == 0 ? null : request.queues();
        TopicEdit values = TopicEdit.ofQueues(queues);
        Future<?> created = request.firstSend()
                ? topics.createUnordered(
                        new CreateOnFirstSend(request.topic(), request.queues(), false, request.messageType(), cause))
                : caller.holdUntil(
                        topics.apply(new CreateTopic(request.topic(), values, Placing.DEFAULT, true, cause)));
        return created.map(done -> new RouteAnswer(topics.route(request.topic())));
    }

    Future<?> recall(Recall request) {
        return publisher.recall(
                topics.get(request.topic()).id(),
                request.messageId(),
                request.dueMs(),
                caller.principal().name());
    }
}
