package io.sluice.protocol.grpc;

import io.sluice.generated.rocketmq.AckMessageRequest;
import io.sluice.generated.rocketmq.AckMessageResponse;
import io.sluice.generated.rocketmq.ChangeInvisibleDurationRequest;
import io.sluice.generated.rocketmq.ChangeInvisibleDurationResponse;
import io.sluice.generated.rocketmq.Code;
import io.sluice.generated.rocketmq.EndTransactionRequest;
import io.sluice.generated.rocketmq.ForwardMessageToDeadLetterQueueRequest;
import io.sluice.generated.rocketmq.ForwardMessageToDeadLetterQueueResponse;
import io.sluice.generated.rocketmq.Message;
import io.sluice.generated.rocketmq.RecallMessageRequest;
import io.sluice.generated.rocketmq.RecallMessageResponse;
import io.sluice.generated.rocketmq.ReceiveMessageRequest;
import io.sluice.generated.rocketmq.ReceiveMessageResponse;
import io.sluice.generated.rocketmq.Resource;
import io.sluice.generated.rocketmq.SendMessageRequest;
import io.sluice.generated.rocketmq.SendMessageResponse;
import io.sluice.generated.rocketmq.SendResultEntry;
import io.sluice.generated.rocketmq.Status;
import io.sluice.generated.rocketmq.SystemProperties;
import io.sluice.generated.rocketmq.TransactionResolution;
import io.sluice.generated.rocketmq.TransactionSource;
import io.sluice.model.Names;
import io.sluice.ops.message.TraceWriter;
import io.sluice.wire.TraceEntry;
import io.sluice.wire.TraceEntry.Field;
import java.util.LinkedHashMap;
import java.util.Map;

/** Reports what one event loop's clients do with messages, going by their calls, since the SDKs report nothing. */
final class GrpcTraces {
    private static final int MAX_OPEN = 10_000;

    /** As in {@link Field#RESULT}. */
    private static final int ASKED_FOR_RETRY = 4;

    /** One answered call. */
    private record Exchange(GrpcClient client, long beganMs) {
        TraceEntry entry(TraceEntry.Type type, long timeMs) {
            return TraceEntry.of(type, timeMs).set(Field.CLIENT, client.id());
        }
    }

    private record Opened(long timeMs, String key) {}

    private final TraceWriter writer;
    private final GrpcAcks acks;

    /** By receipt handle or transaction id, oldest first. The call that ends one does not repeat its key. */
    private final Map<String, Opened> open = new LinkedHashMap<>();

    GrpcTraces(TraceWriter writer, GrpcAcks acks) {
        this.writer = writer;
        this.acks = acks;
    }

    /** The same call, with its outcome reported. */
    <Q extends com.google.protobuf.Message> Rpc<Q> around(Rpc<Q> rpc) {
        return new Rpc<>(rpc.parser(), rpc.responseType(), rpc.isStream(), rpc.needs(), (request, client, call) -> {
            Exchange exchange = new Exchange(client, System.currentTimeMillis());
            return rpc.action()
                    .answer(request, client, call)
                    .onSuccess(responses -> responses.forEach(response -> note(request, response, exchange)));
        });
    }

    private void note(Object request, Object response, Exchange exchange) {
        if (request instanceof SendMessageRequest send && response instanceof SendMessageResponse sent) {
            for (int i = 0; i < sent.getEntriesCount(); i++) {
                sent(send.getMessages(i), sent.getEntries(i), exchange);
            }
        } else if (request instanceof ReceiveMessageRequest receive
                && response instanceof ReceiveMessageResponse got
                && got.hasMessage()
                && !isTraces(got.getMessage().getTopic())) {
            delivered(receive.getGroup(), got.getMessage(), exchange);
        } else if (request instanceof AckMessageRequest ack
                && response instanceof AckMessageResponse acked
                && !isTraces(ack.getTopic())) {
            acked.getEntriesList().stream()
                    .filter(entry -> isOk(entry.getStatus()))
                    .forEach(entry ->
                            answered(ack.getGroup(), entry.getMessageId(), entry.getReceiptHandle(), true, exchange));
        } else if (request instanceof ChangeInvisibleDurationRequest change
                && response instanceof ChangeInvisibleDurationResponse changed
                && isOk(changed.getStatus())
                && acks.reportsFailure(change, exchange.client.language())) {
            answered(change.getGroup(), change.getMessageId(), change.getReceiptHandle(), false, exchange);
        } else if (request instanceof ForwardMessageToDeadLetterQueueRequest forward
                && response instanceof ForwardMessageToDeadLetterQueueResponse forwarded
                && isOk(forwarded.getStatus())) {
            answered(forward.getGroup(), forward.getMessageId(), forward.getReceiptHandle(), false, exchange);
        } else if (request instanceof EndTransactionRequest end) {
            decided(end, exchange);
        } else if (request instanceof RecallMessageRequest recall
                && response instanceof RecallMessageResponse recalled) {
            report(
                    exchange.entry(TraceEntry.Type.RECALL, exchange.beganMs)
                            .set(Field.TOPIC, recall.getTopic().getName())
                            .set(Field.ID, recalled.getMessageId()),
                    exchange);
        }
    }

    private void sent(Message message, SendResultEntry result, Exchange exchange) {
        TraceEntry entry = about(message, exchange.entry(TraceEntry.Type.SEND, exchange.beganMs))
                .set(Field.TAG, message.getSystemProperties().getTag())
                .set(Field.BODY_BYTES, message.getBody().size())
                .set(Field.TOOK_MS, System.currentTimeMillis() - exchange.beganMs);
        if (!isOk(result.getStatus())) {
            entry.set(Field.SUCCEEDED, false)
                    .set(Field.ERROR, result.getStatus().getMessage());
        } else if (!result.getTransactionId().isEmpty()) {
            remember(result.getTransactionId(), entry);
        }
        report(entry, exchange);
    }

    private void delivered(Resource group, Message message, Exchange exchange) {
        SystemProperties system = message.getSystemProperties();
        TraceEntry entry = about(message, exchange.entry(TraceEntry.Type.DELIVERY, System.currentTimeMillis()))
                .set(Field.GROUP, group.getName())
                .set(Field.CALL, system.getReceiptHandle())
                .set(Field.RETRIES, system.getDeliveryAttempt() - 1);
        remember(system.getReceiptHandle(), entry);
        report(entry, exchange);
    }

    private void answered(Resource group, String id, String handle, boolean succeeded, Exchange exchange) {
        Opened delivery = forget(handle, exchange);
        report(
                exchange.entry(TraceEntry.Type.RESULT, exchange.beganMs)
                        .set(Field.GROUP, group.getName())
                        .set(Field.ID, id)
                        .set(Field.KEY, delivery.key)
                        .set(Field.CALL, handle)
                        .set(Field.TOOK_MS, exchange.beganMs - delivery.timeMs)
                        .set(Field.SUCCEEDED, succeeded)
                        .set(Field.RESULT, succeeded ? 0 : ASKED_FOR_RETRY),
                exchange);
    }

    private void decided(EndTransactionRequest end, Exchange exchange) {
        boolean commit = end.getResolution() == TransactionResolution.COMMIT;
        if (commit || end.getResolution() == TransactionResolution.ROLLBACK) {
            report(
                    exchange.entry(TraceEntry.Type.VERDICT, exchange.beganMs)
                            .set(Field.TOPIC, end.getTopic().getName())
                            .set(Field.ID, end.getMessageId())
                            .set(Field.KEY, forget(end.getTransactionId(), exchange).key)
                            .set(Field.VERDICT, commit ? TraceEntry.COMMITTED : TraceEntry.ROLLED_BACK)
                            .set(Field.FROM_CHECK, end.getSource() == TransactionSource.SOURCE_SERVER_CHECK),
                    exchange);
        }
    }

    private void remember(String name, TraceEntry entry) {
        open.put(name, new Opened(entry.number(Field.TIME), entry.text(Field.KEY)));
        if (open.size() > MAX_OPEN) {
            open.remove(open.keySet().iterator().next());
        }
    }

    private Opened forget(String name, Exchange exchange) {
        Opened opened = open.remove(name);
        return opened != null ? opened : new Opened(exchange.beganMs, "");
    }

    private void report(TraceEntry entry, Exchange exchange) {
        writer.add(entry, exchange.client);
    }

    private static TraceEntry about(Message message, TraceEntry entry) {
        SystemProperties system = message.getSystemProperties();
        return entry.set(Field.TOPIC, message.getTopic().getName())
                .set(Field.ID, system.getMessageId())
                .set(Field.KEY, String.join(" ", system.getKeysList()));
    }

    private static boolean isOk(Status status) {
        return status.getCode() == Code.OK;
    }

    /** A consumer of the trace topic would feed itself for ever. */
    private static boolean isTraces(Resource topic) {
        return topic.getName().equals(Names.TRACES);
    }
}
