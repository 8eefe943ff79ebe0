package io.sluice.client.internal.transaction;

import io.sluice.client.internal.loop.Callers;
import io.sluice.client.internal.loop.Loop;
import io.sluice.client.internal.produce.PreparedMessage;
import io.sluice.client.internal.retry.BrokerLinks;
import io.sluice.client.internal.retry.MemoryLimiter;
import io.sluice.client.internal.retry.ProducerRegistration;
import io.sluice.client.internal.retry.RetryExecutor;
import io.sluice.client.internal.trace.Tracing;
import io.sluice.model.Attributes;
import io.sluice.model.ErrorCode;
import io.sluice.model.Message;
import io.sluice.model.Text;
import io.sluice.wire.batch.BatchCursor;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.Check;
import io.sluice.wire.call.RegisterProducer;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Context;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Passes brokers' transaction checks to the application, and sends the outcomes back. */
public final class Checkers {
    private static final Logger LOG = LoggerFactory.getLogger(Checkers.class);
    private static final Duration ANSWER_WITHIN = Duration.ofSeconds(30);

    /** The application's checker. It gives true to commit, false to roll back, and empty if it does not know yet. */
    public interface Checker {
        Uni<Optional<Boolean>> check(String messageId, Message message, int number);
    }

    private record Registered(Checker function, @Nullable Context context) {}

    private final Loop loop;
    private final RetryExecutor executor;
    private final BrokerLinks links;
    private final ProducerRegistration registration;
    private final Tracing tracing;
    private final Map<String, Registered> byGroup = new ConcurrentHashMap<>();
    private final MemoryLimiter memory = new MemoryLimiter();

    public Checkers(
            Loop loop, RetryExecutor executor, BrokerLinks links, ProducerRegistration registration, Tracing tracing) {
        this.tracing = tracing;
        this.loop = loop;
        this.executor = executor;
        this.links = links;
        this.registration = registration;
        links.onPush(Call.CHECK, (broker, frame) -> onCheck(broker, Call.read(frame, Check.class)));
    }

    /** From any thread. Returns what removes it. */
    public synchronized Runnable add(String group, Checker function) {
        Registered checker = new Registered(function, loop.callerContext());
        if (byGroup.size() >= RegisterProducer.MAX_GROUPS) {
            throw ErrorCode.LIMIT_REACHED.exception(
                    "A client answers for at most " + RegisterProducer.MAX_GROUPS + " groups.");
        }
        if (byGroup.putIfAbsent(group, checker) != null) {
            throw ErrorCode.IN_USE.exception("This client answers for the group " + Text.quote(group) + " already.");
        }
        announce();
        return () -> {
            byGroup.remove(group, checker);
            announce();
        };
    }

    private void announce() {
        loop.execute(() -> registration.setGroups(byGroup.keySet()));
    }

    /** A check that is over the memory limit is not answered, and the broker asks again later. */
    private void onCheck(String broker, Check check) {
        Registered checker = byGroup.get(check.group());
        BatchCursor message = check.batch().only();
        byte[] body = message.body();
        if (checker == null || !memory.tryAcquire(body.length)) {
            return;
        }
        Attributes attributes = message.attributes();
        PreparedMessage prepared = new PreparedMessage(
                check.id(), check.group(), broker, check.topic(), attributes.id(), attributes.key());
        Uni<Optional<Boolean>> outcome = Uni.createFrom()
                .deferred(() -> checker.function.check(
                        attributes.id(), Message.of(check.topic(), attributes, body), check.number()))
                .ifNoItem()
                .after(ANSWER_WITHIN)
                .fail()
                .onFailure()
                .recoverWithItem(failure -> {
                    LOG.warn("The check of the message {} failed", attributes.id(), failure);
                    return Optional.empty();
                });
        Consumer<Optional<Boolean>> onOutcome = commit -> loop.execute(() -> {
            memory.release(body.length);
            commit.ifPresent(known -> answer(prepared, known));
        });
        Callers.runOn(checker.context, () -> outcome.subscribe().with(onOutcome));
    }

    private void answer(PreparedMessage prepared, boolean commit) {
        Runnable report = tracing.deciding(prepared, commit, true);
        executor.start(new DecideRequest(links, prepared, commit), ANSWER_WITHIN.toMillis())
                .onSuccess(decided -> report.run())
                .onFailure(failure -> LOG.warn(
                        "The outcome of the transaction with the message {} was not applied. {}",
                        prepared.messageId(),
                        failure.getMessage()));
    }
}
