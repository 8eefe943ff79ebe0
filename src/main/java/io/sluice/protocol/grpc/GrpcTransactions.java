package io.sluice.protocol.grpc;

import io.sluice.broker.api.QueuedBatch;
import io.sluice.broker.api.StoredMessage;
import io.sluice.broker.api.TransactionService;
import io.sluice.generated.rocketmq.Code;
import io.sluice.generated.rocketmq.EndTransactionRequest;
import io.sluice.generated.rocketmq.EndTransactionResponse;
import io.sluice.generated.rocketmq.Message;
import io.sluice.generated.rocketmq.MessageType;
import io.sluice.generated.rocketmq.RecoverOrphanedTransactionCommand;
import io.sluice.generated.rocketmq.SystemProperties;
import io.sluice.generated.rocketmq.TelemetryCommand;
import io.sluice.generated.rocketmq.TransactionResolution;
import io.sluice.model.ErrorCode;
import io.sluice.ops.message.TransactionId;
import io.vertx.core.Future;

/** Outcomes and checks. A transaction's producer group is its topic, as in RocketMQ. */
final class GrpcTransactions {
    private GrpcTransactions() {}

    static Future<EndTransactionResponse> end(EndTransactionRequest request, GrpcClient client) {
        TransactionId id =
                Refusal.as(Code.INVALID_TRANSACTION_ID, () -> TransactionId.parse(request.getTransactionId()));
        EndTransactionResponse done =
                EndTransactionResponse.newBuilder().setStatus(Statuses.OK).build();
        boolean commit = request.getResolution() == TransactionResolution.COMMIT;
        if (!commit && request.getResolution() != TransactionResolution.ROLLBACK) {
            return Future.succeededFuture(done); // the producer cannot tell yet
        }
        return client.link(id.broker())
                .decide(id.id(), request.getTopic().getName(), commit)
                .map(outcome -> {
                    if (outcome.committed() != commit) {
                        throw ErrorCode.TOO_LATE.exception(
                                "The transaction has been %s already.".formatted(commit ? "rolled back" : "committed"));
                    }
                    return done;
                });
    }

    /** It may expand the message, so it is not for an event loop. */
    static TelemetryCommand question(String broker, TransactionService.Check check) {
        QueuedBatch half = check.message();
        Message message = GrpcMessages.encode(
                check.topic(),
                StoredMessage.at(half.batch().only(), 0, half.storeTimeMs()),
                SystemProperties.newBuilder().setMessageType(MessageType.TRANSACTION));
        return TelemetryCommand.newBuilder()
                .setStatus(Statuses.OK)
                .setRecoverOrphanedTransactionCommand(RecoverOrphanedTransactionCommand.newBuilder()
                        .setMessage(message)
                        .setTransactionId(new TransactionId(broker, check.id()).toString()))
                .build();
    }
}
