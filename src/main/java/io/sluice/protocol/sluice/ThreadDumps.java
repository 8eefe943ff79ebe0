package io.sluice.protocol.sluice;

import io.sluice.broker.api.ConsumerInspector;
import io.sluice.broker.api.ConsumerReport;
import io.sluice.broker.api.DirectDelivery;
import io.sluice.broker.api.QueuedMessage;
import io.sluice.model.ErrorCode;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.ThreadDump;
import io.sluice.wire.frame.Connection;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Asks one of Sluice's clients for its threads. The broker itself knows the rest of what its consumers do. */
final class ThreadDumps implements ConsumerInspector {
    private final Connection connection;
    private final Context context;

    /** All who ask meanwhile share it. */
    private @Nullable Promise<String> pending;

    private int lastId;

    ThreadDumps(Connection connection, Context context) {
        this.connection = connection;
        this.context = context;
    }

    @Override
    public Context context() {
        return context;
    }

    @Override
    public Future<ConsumerReport> report(String group, boolean withThreads) {
        Future<String> threads = pending != null ? pending.future() : ask();
        return threads.map(text -> new ConsumerReport(Map.of(), Map.of(), List.of(), List.of(), text));
    }

    @Override
    public Future<DirectDelivery> deliver(String group, String topic, QueuedMessage message) {
        throw ErrorCode.UNSUPPORTED.exception(
                "A Sluice consumer takes no message out of turn. Reset its group, or resend the dead letter to that.");
    }

    void onAnswer(ThreadDump dump) {
        if (pending != null && dump.id() == lastId) {
            pending.tryComplete(dump.text().substring(0, Math.min(dump.text().length(), ThreadDump.MAX_LENGTH)));
        }
    }

    private Future<String> ask() {
        Promise<String> answer = Promise.promise();
        pending = answer;
        connection.send(Call.DUMP_THREADS.oneWay(new ThreadDump(++lastId, ""), connection.allocator()));
        return awaitAnswer(answer, REPORT_WITHIN_MS).andThen(done -> pending = null);
    }
}
