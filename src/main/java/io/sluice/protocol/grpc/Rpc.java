package io.sluice.protocol.grpc;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import com.google.protobuf.UnsafeByteOperations;
import io.sluice.catalog.Catalog;
import io.sluice.generated.rocketmq.SendMessageResponse;
import io.sluice.model.ErrorCode;
import io.sluice.security.RequiredPermission;
import io.sluice.security.SecurityContext;
import io.vertx.core.Future;
import java.util.List;
import java.util.function.BiFunction;

/**
 * One call of the service, with the rights that it needs.
 *
 * @param isStream whether the client sends many requests on it, each of which is answered
 */
record Rpc<Q extends Message>(
        Parser<Q> parser,
        Message responseType,
        boolean isStream,
        BiFunction<Q, Catalog, List<RequiredPermission>> needs,
        Rpc.Action<Q> action) {

    /** It may throw. */
    interface Action<Q> {
        Future<List<Message>> answer(Q request, GrpcClient client, GrpcCall call);
    }

    Future<List<Message>> answer(byte[] bytes, GrpcClient client, GrpcCall call) {
        Q request;
        try {
            CodedInputStream in = UnsafeByteOperations.unsafeWrap(bytes).newCodedInput();
            in.enableAliasing(true); // so that a body is not copied
            request = parser.parseFrom(in);
        } catch (InvalidProtocolBufferException e) {
            throw ErrorCode.INVALID_REQUEST.exception("The request cannot be decoded: " + e.getMessage());
        }
        SecurityContext security = client.principal();
        if (security.isGuarded()) {
            security.check(needs.apply(request, security.catalog()));
        }
        return action.answer(request, client, call);
    }

    boolean isSend() {
        return responseType instanceof SendMessageResponse;
    }

    Message refusal(Throwable failure) {
        return responseType
                .newBuilderForType()
                .setField(
                        responseType.getDescriptorForType().findFieldByName("status"),
                        isSend() ? Statuses.ofSend(failure) : Statuses.of(failure))
                .build();
    }
}
