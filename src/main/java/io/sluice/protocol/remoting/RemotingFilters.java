package io.sluice.protocol.remoting;

import io.sluice.model.ErrorCode;
import io.sluice.model.Filter;
import io.sluice.model.SluiceException;
import io.sluice.model.SqlFilter;
import io.sluice.model.TagFilter;
import io.sluice.model.Text;
import io.sluice.protocol.remoting.codec.Heartbeat;
import io.sluice.protocol.remoting.codec.JsonBodies;
import io.sluice.protocol.remoting.codec.Responses;
import io.sluice.wire.frame.Frame;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** RocketMQ's subscription expressions, which come with the name of their type. */
final class RemotingFilters {
    private static final String SQL = "SQL92";

    private record Check(Heartbeat.@Nullable Subscription subscriptionData) {}

    private RemotingFilters() {}

    static boolean isSql(@Nullable String type) {
        return SQL.equals(type);
    }

    static Filter parse(@Nullable String type, @Nullable String expression) {
        String text = Objects.requireNonNullElse(expression, "");
        checkType(type);
        return isSql(type) ? SqlFilter.parse(text) : TagFilter.parse(text);
    }

    static boolean readsAsSql(String expression) {
        try {
            SqlFilter.parse(expression);
            return true;
        } catch (SluiceException notSql) {
            return false;
        }
    }

    static void checkType(@Nullable String type) {
        if (type != null && !type.isEmpty() && !type.equals("TAG") && !isSql(type)) {
            throw ErrorCode.UNSUPPORTED.exception(
                    "Sluice filters by TAG and SQL92, and not by " + Text.quote(type) + ".");
        }
    }

    /** A push consumer asks this as it starts, and fails to start on a refusal. */
    static Frame check(Frame request) {
        Heartbeat.Subscription subscription = JsonBodies.required(
                JsonBodies.read(request.body(), Check.class).subscriptionData(), "subscriptionData");
        try {
            parse(subscription.expressionType(), subscription.subString());
            return Responses.success(request);
        } catch (SluiceException refusal) {
            return request.response(Responses.BAD_FILTER, refusal.getMessage());
        }
    }
}
