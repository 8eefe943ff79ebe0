package io.sluice.security;

import io.netty.buffer.ByteBufAllocator;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.GroupTopics;
import io.sluice.catalog.Topic;
import io.sluice.catalog.access.Right;
import io.sluice.catalog.access.Secret;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.wire.call.Authenticate;
import io.sluice.wire.call.Body;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.Challenge;
import io.sluice.wire.call.CreateTopicRequest;
import io.sluice.wire.call.Recall;
import io.sluice.wire.call.Settlement;
import io.sluice.wire.call.Subscribe;
import io.sluice.wire.crypto.Hmac;
import io.sluice.wire.frame.Frame;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The authorizer of the Sluice protocol. A connection answers one challenge, and is that user from then on. */
final class CallAuthorizer implements Authorizer {
    private final ByteBufAllocator allocator;
    private @Nullable Challenge challenge;

    CallAuthorizer(ByteBufAllocator allocator) {
        this.allocator = allocator;
    }

    /** A client may bring keys before they are asked for, so that access control can be turned on under it. */
    @Override
    public @Nullable Frame inspect(Frame request, SecurityContext security) {
        Call call = Call.of(request);
        if (call == Call.CHALLENGE) {
            challenge = new Challenge(Secret.random().text());
            return Call.success(request, challenge, allocator);
        }
        if (call == Call.AUTHENTICATE) {
            if (security.isGuarded()) {
                authenticate(Call.read(request, Authenticate::read), security);
            }
            return Call.success(request, Body.EMPTY, allocator);
        }
        if (security.isGuarded()) {
            security.check(RequiredPermission.Rank.KNOWN);
            request.body().markReaderIndex();
            security.check(permissionsOf(call, request, security));
            request.body().resetReaderIndex();
        }
        return null;
    }

    private void authenticate(Authenticate answer, SecurityContext security) {
        Challenge asked = challenge;
        challenge = null;
        security.identifyByKey(
                answer.accessKey(),
                key -> asked != null && Hmac.areEqual(asked.proofWith(key), answer.proof()),
                "The secret key for " + Authenticator.quoteClaimed(answer.accessKey()));
    }

    private static List<RequiredPermission> permissionsOf(Call call, Frame request, SecurityContext security) {
        return switch (call) {
            case FIND_ROUTE, PING, CHALLENGE, AUTHENTICATE -> List.of();
            // Each of its batches is checked by itself, as it is stored.
            case PRODUCE, PREPARE -> List.of();
            // Each outcome and each transaction check is authorized for the transaction's topic.
            case DECIDE, ATTEND -> List.of();
            case RECALL ->
                List.of(RequiredPermission.topic(
                        Right.PUBLISH, Call.read(request, Recall::read).topic()));
            case COPY_IN -> List.of(RequiredPermission.Rank.ADMIN);
            case REPLY -> List.of(RequiredPermission.Rank.MEMBER);
            case SETTLE ->
                List.of(RequiredPermission.group(
                        Right.CONSUME, Call.read(request, Settlement::read).group()));
            case CREATE_TOPIC -> toCreate(Call.read(request, CreateTopicRequest::read), security.catalog());
            case SUBSCRIBE -> toSubscribe(Call.read(request, Subscribe::read), security.catalog());
            // These act on a subscription that the connection has.
            case CREDIT, COMMIT, FAIL, TAKE, UNSUBSCRIBE -> List.of();
            case GRANT, REVOKE, DELIVER, ENDED, STEER, ROUTE_CHANGED, CHECK, REPLIED ->
                throw RequiredPermission.withoutRule(call.name());
        };
    }

    private static List<RequiredPermission> toCreate(CreateTopicRequest request, Catalog now) {
        return request.firstSend()
                ? RequiredPermission.toSend(now, request.topic())
                : List.of(RequiredPermission.topic(Right.CREATE, request.topic()));
    }

    private static List<RequiredPermission> toSubscribe(Subscribe request, Catalog now) {
        long id = request.topicId();
        Topic topic = GroupTopics.isDerived(id) ? GroupTopics.find(now, id) : now.findTopic(id);
        if (topic == null) {
            throw new SluiceException(ErrorCode.NO_SUCH_TOPIC, "There is no topic with id " + id + ".");
        }
        return RequiredPermission.toConsume(request.group(), topic.name());
    }
}
