package io.sluice.wire.call;

import io.netty.buffer.ByteBuf;
import io.sluice.model.Address;
import io.sluice.model.BrokerRoute;
import io.sluice.model.ErrorCode;
import io.sluice.model.Filter;
import io.sluice.model.Permission;
import io.sluice.model.Queues;
import io.sluice.model.StartAt;
import io.sluice.model.SubscriptionSettings;
import io.sluice.model.TagFilter;
import io.sluice.model.TopicRoute;
import io.sluice.testing.Batches;
import io.sluice.wire.Body;
import io.sluice.wire.Consumption;
import io.sluice.wire.QueueCommit;
import io.sluice.wire.Settlement;
import io.sluice.wire.batch.Sequence;
import io.sluice.wire.batch.StoredBatch;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;

/** A body of every kind, with its reader. */
public final class CallSamples {
    public record Sample(Body body, Function<ByteBuf, Body> reader) {}

    private CallSamples() {}

    public static List<Sample> all(Random random, String text) {
        int a = random.nextInt();
        int b = random.nextInt();
        long c = random.nextLong();
        long d = random.nextLong();
        boolean flag = random.nextBoolean();
        Queues queues =
                new Queues(1 + random.nextInt(99), 1 + random.nextInt(99), Permission.ofBits(random.nextInt(8)));
        List<BrokerRoute> brokers = List.of(
                new BrokerRoute(text, "a", new Address(flag ? "::1" : "localhost", 1 + random.nextInt(65_535)), queues),
                new BrokerRoute("cluster", text, null, queues));
        Sequence sequence = new Sequence(c, random.nextLong(Long.MAX_VALUE), random.nextInt(16), flag);
        Filter filter = new TagFilter(flag ? Set.of("paid", "已付") : Set.of("*"));
        return List.of(
                new Sample(new FindRoute(text), RecordBody.reader(FindRoute.class)::apply),
                new Sample(new CopyIn(c, a, 3, 7, flag ? Batches.of(text) : null), CopyIn::read),
                new Sample(new ReceiveCall(a, 5, c, 9), RecordBody.reader(ReceiveCall.class)::apply),
                new Sample(
                        new ReceiveResult(List.of(
                                new ReceiveResult.Lease(c, a, d, text, new StoredBatch(c, d, Batches.of(text))))),
                        ReceiveResult::read),
                new Sample(new Settlement(text, c, List.of(c, d), Settlement.Answer.fail(text)), Settlement::read),
                new Sample(new Settlement.Result(List.of(d)), Settlement.Result::read),
                new Sample(new ThreadDump(a, text), RecordBody.reader(ThreadDump.class)::apply),
                new Sample(new RouteChanged(text), RecordBody.reader(RouteChanged.class)::apply),
                new Sample(new RouteAnswer(new TopicRoute(text, c, d, brokers)), RouteAnswer::read),
                new Sample(new CreateTopicRequest(text, a, flag, "id"), CreateTopicRequest::read),
                new Sample(new Produce(List.of(new Produce.Item(d, a, sequence, Batches.of(text)))), Produce::read),
                new Sample(new Produced(List.of(Produced.Result.stored(c))), Produced::read),
                new Sample(new Fail(a, b, c, d, 3, Consumption.GIVE_UP, text), RecordBody.reader(Fail.class)::apply),
                new Sample(new ConfigPush(a, c, flag, !flag, SubscriptionSettings.NONE, List.of()), ConfigPush::read),
                new Sample(
                        new ConfigPush(
                                a,
                                c,
                                flag,
                                !flag,
                                new SubscriptionSettings(
                                        text, 1, 2L, 3L, 4, 5, 6, 7L, 8L, 9L, SubscriptionSettings.Order.KEY, flag),
                                List.of(0, 7)),
                        ConfigPush::read),
                new Sample(
                        new Subscribe(
                                a, text, "member", "name", flag, !flag, c, filter, new StartAt(d), b, d >>> 1, c >>> 1),
                        Subscribe::read),
                new Sample(new Authenticate(text, "proof"), RecordBody.reader(Authenticate.class)::apply),
                new Sample(new Challenge(text), RecordBody.reader(Challenge.class)::apply),
                new Sample(new RegisterProducer(List.of(text), "me"), RecordBody.reader(RegisterProducer.class)::apply),
                new Sample(new Prepare(c, text, d, 3, 0, Batches.of(text)), RecordBody.reader(Prepare.class)::apply),
                new Sample(new Decide(c, text, flag), RecordBody.reader(Decide.class)::apply),
                new Sample(new Decided(flag, 3, 7), RecordBody.reader(Decided.class)::apply),
                new Sample(new Check(c, text, "orders", 2, Batches.of(text)), RecordBody.reader(Check.class)::apply),
                new Sample(new Recall(text, "id", 7), RecordBody.reader(Recall.class)::apply),
                new Sample(new Reply(Batches.of(text)), RecordBody.reader(Reply.class)::apply),
                new Sample(new Credit(a, b), RecordBody.reader(Credit.class)::apply),
                new Sample(
                        new Commit(a, List.of(new QueueCommit(b, c, d, flag))), RecordBody.reader(Commit.class)::apply),
                new Sample(new Unsubscribe(a), RecordBody.reader(Unsubscribe.class)::apply),
                new Sample(new QueueGrant(a, b, c, d), RecordBody.reader(QueueGrant.class)::apply),
                new Sample(new Revoke(a, b, c), RecordBody.reader(Revoke.class)::apply),
                new Sample(new Deliver(a, b, c, d, List.of(new StoredBatch(d, c, Batches.of(text)))), Deliver::read),
                new Sample(new Ended(a, ErrorCode.NO_SUCH_TOPIC, text), RecordBody.reader(Ended.class)::apply));
    }
}
