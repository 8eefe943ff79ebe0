package io.sluice.client.internal.transaction;

import io.sluice.client.TransactionCheck;
import io.sluice.client.Verdict;
import io.sluice.client.internal.loop.Callers;
import io.sluice.client.internal.loop.Loop;
import io.sluice.client.internal.retry.BrokerLinks;
import io.sluice.client.internal.retry.MemoryLimiter;
import io.sluice.client.internal.retry.ProducerRegistration;
import io.sluice.client.internal.retry.RetryExecutor;
import io.sluice.client.internal.trace.Tracing;
import io.sluice.model.Attributes;
import io.sluice.model.ErrorCode;
import io.sluice.model.Message;
import io.sluice.model.SluiceException;
import io.sluice.model.Text;
import io.sluice.wire.batch.BatchCursor;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.Check;
import io.sluice.wire.call.RegisterProducer;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Context;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts brokers' checks to the application, and sends its verdicts back. */
public final class Checkers {
    private static final Logger LOG = LoggerFactory.getLogger(Checkers.class);
    private static final Duration ANSWER_WITHIN = Duration.ofSeconds(30);

    private record Checker(
            Function<TransactionCheck, Uni<Verdict>> function,
            @Nullable Context context) {}

    private final Loop loop;
    private final RetryExecutor errands;
    private final BrokerLinks links;
    private final ProducerRegistration attendance;
    private final Tracing tracing;
    private final Map<String, Checker> byGroup = new ConcurrentHashMap<>();
    private final MemoryLimiter allowance = new MemoryLimiter();

    public Checkers(
            Loop loop, RetryExecutor errands, BrokerLinks links, ProducerRegistration attendance, Tracing tracing) {
        this.tracing = tracing;
        this.loop = loop;
        this.errands = errands;
        this.links = links;
        this.attendance = attendance;
        links.onPush(Call.CHECK, (broker, frame) -> onCheck(broker, Call.read(frame, Check::read)));
    }

    /** From any thread. Returns what removes it. */
    public synchronized Runnable add(String group, Function<TransactionCheck, Uni<Verdict>> function) {
        Checker checker = new Checker(function, loop.callerContext());
        if (byGroup.size() >= RegisterProducer.MAX_GROUPS) {
            throw new SluiceException(
                    ErrorCode.LIMIT_REACHED,
                    "A client answers for at most " + RegisterProducer.MAX_GROUPS + " groups.");
        }
        if (byGroup.putIfAbsent(group, checker) != null) {
            throw new SluiceException(
                    ErrorCode.IN_USE, "This client answers for the group " + Text.quote(group) + " already.");
        }
        announce();
        return () -> {
            byGroup.remove(group, checker);
            announce();
        };
    }

    private void announce() {
        loop.execute(() -> attendance.setGroups(byGroup.keySet()));
    }

    /** One that there is no room for goes unanswered, and the broker asks again. */
    private void onCheck(String broker, Check check) {
        Checker checker = byGroup.get(check.group());
        BatchCursor message = check.batch().only();
        byte[] body = message.body();
        if (checker == null || !allowance.take(body.length)) {
            return;
        }
        Attributes attributes = message.attributes();
        Pending pending =
                new Pending(check.id(), check.group(), broker, check.topic(), attributes.id(), attributes.key());
        TransactionCheck question =
                new TransactionCheck(attributes.id(), Message.of(check.topic(), attributes, body), check.number());
        Callers.runOn(
                checker.context,
                () -> ask(checker, question)
                        .subscribe()
                        .with(verdict -> loop.execute(() -> {
                            allowance.giveBack(body.length);
                            answer(pending, verdict);
                        })));
    }

    private static Uni<Verdict> ask(Checker checker, TransactionCheck question) {
        return Uni.createFrom()
                .deferred(() -> checker.function.apply(question))
                .ifNoItem()
                .after(ANSWER_WITHIN)
                .fail()
                .onFailure()
                .invoke(failure -> LOG.warn("The check of the message {} failed", question.messageId(), failure))
                .onFailure()
                .recoverWithItem(Verdict.UNKNOWN);
    }

    private void answer(Pending pending, Verdict verdict) {
        if (verdict == Verdict.COMMIT || verdict == Verdict.ROLL_BACK) {
            Runnable report = tracing.deciding(pending, verdict == Verdict.COMMIT, true);
            errands.start(new Deciding(links, pending, verdict == Verdict.COMMIT), ANSWER_WITHIN.toMillis())
                    .onSuccess(decided -> report.run())
                    .onFailure(failure -> LOG.warn(
                            "The verdict on the message {} did not count. {}",
                            pending.messageId(),
                            failure.getMessage()));
        }
    }
}
