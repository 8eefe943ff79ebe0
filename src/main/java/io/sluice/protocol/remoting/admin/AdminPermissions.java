package io.sluice.protocol.remoting.admin;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.access.Right;
import io.sluice.protocol.remoting.codec.Header;
import io.sluice.protocol.remoting.codec.JsonBodies;
import io.sluice.security.RequiredPermission;
import io.sluice.security.SecurityContext;
import io.sluice.wire.frame.Frame;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What each of the admin requests needs. They ask the same as their counterparts in the HTTP API. */
public final class AdminPermissions {
    private record Named(
            @Nullable String groupName, @Nullable String consumerGroup) {}

    private AdminPermissions() {}

    /** Throws for any other request. */
    public static List<RequiredPermission> of(Frame request, SecurityContext visitor) {
        Header header = new Header(request.fields());
        Catalog now = visitor.catalog();
        if (request.code() == AdminCode.RESET_OFFSETS) { // it makes the subscription if need be
            return RequiredPermission.toSubscribe(header.text("group"), header.text("topic"));
        }
        RequiredPermission need = switch (request.code()) {
            case AdminCode.TOPIC_CONFIG,
                    AdminCode.ALL_TOPIC_CONFIGS,
                    AdminCode.TOPIC_STATUS,
                    AdminCode.ALL_GROUP_CONFIGS,
                    AdminCode.GROUPS_OF_TOPIC,
                    AdminCode.PROGRESS,
                    AdminCode.ALL_OFFSETS,
                    AdminCode.CONSUMER_CONNECTIONS,
                    AdminCode.BROKER_STATUS,
                    AdminCode.RATES -> RequiredPermission.Rank.USER;
            // Tools touch these keys along with a topic, and nothing is kept of them.
            case AdminCode.GET_KEY, AdminCode.PUT_KEY, AdminCode.DELETE_KEY -> RequiredPermission.Rank.USER;
            case AdminCode.PRODUCER_CONNECTIONS, AdminCode.GET_BROKER_CONFIG, AdminCode.GET_NAMESRV_CONFIG ->
                RequiredPermission.Rank.VIEWER;
            case AdminCode.SET_BROKER_CONFIG,
                    AdminCode.SET_NAMESRV_CONFIG,
                    AdminCode.WIPE_WRITE_PERM,
                    AdminCode.ADD_WRITE_PERM -> RequiredPermission.Rank.ADMIN;
            case AdminCode.PUT_TOPIC -> {
                String topic = header.text("topic");
                yield RequiredPermission.topic(now.findTopic(topic) == null ? Right.CREATE : Right.ADMINISTER, topic);
            }
            case AdminCode.DELETE_TOPIC_IN_BROKER, AdminCode.DELETE_TOPIC_IN_NAMESRV ->
                RequiredPermission.topic(Right.ADMINISTER, header.text("topic"));
            case AdminCode.PUT_GROUP -> toPutGroup(now, namesIn(request).groupName());
            case AdminCode.SET_CONSUME_MODE -> toPutGroup(now, namesIn(request).consumerGroup());
            case AdminCode.DELETE_GROUP -> RequiredPermission.group(Right.ADMINISTER, header.text("groupName"));
            default -> throw RequiredPermission.withoutRule("Request code " + request.code());
        };
        return List.of(need);
    }

    private static Named namesIn(Frame request) {
        return JsonBodies.read(request.body(), Named.class);
    }

    private static RequiredPermission toPutGroup(Catalog now, @Nullable String name) {
        String group = JsonBodies.required(name, "group");
        return RequiredPermission.group(now.findGroup(group) == null ? Right.CREATE : Right.ADMINISTER, group);
    }
}
