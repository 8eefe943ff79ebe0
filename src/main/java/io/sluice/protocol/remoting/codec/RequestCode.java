package io.sluice.protocol.remoting.codec;

import io.netty.buffer.ByteBuf;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.access.Right;
import io.sluice.security.RequiredPermission;
import io.sluice.wire.frame.Fields;
import io.sluice.wire.frame.Frame;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The RocketMQ requests that Sluice answers or sends, each with its number and the rights that it needs. */
public enum RequestCode {
    ROUTE(105, Needs.NOTHING),
    CLUSTER_INFO(106, Needs.USER),
    LIST_TOPICS(206, Needs.USER),
    TOPICS_OF_CLUSTER(224, Needs.USER),
    SYSTEM_TOPICS_IN_NAMESRV(304, Needs.USER),

    SEND(310, Needs::toSend),
    SEND_WITH_LONG_NAMES(10, Needs::toSend),
    SEND_BATCH(320, Needs::toSend),
    RECALL(370, Needs.topic(Right.PUBLISH)),
    REPLY(325, Needs.rank(RequiredPermission.Rank.MEMBER)),
    REPLY_WITH_LONG_NAMES(324, Needs.rank(RequiredPermission.Rank.MEMBER)),
    /** It is checked for the topic of the transaction that it names. */
    END_TRANSACTION(37, Needs.NOTHING),

    HEARTBEAT(34, Needs::toJoin),
    LEAVE(35, Needs.NOTHING),
    LIST_MEMBERS(38, Needs.USER),
    CHECK_FILTER(46, Needs.USER),
    QUERY_ASSIGNMENT(400, Needs.USER),
    LOCK(41, Needs::toLock),
    UNLOCK(42, Needs::toLock),
    PULL(11, Needs::toConsume),
    LITE_PULL(361, Needs::toConsume),
    QUERY_OFFSET(14, Needs::toFollow),
    COMMIT_OFFSET(15, Needs::toFollow),
    OFFSET_BY_TIME(29, Needs.USER),
    MAX_OFFSET(30, Needs.USER),
    MIN_OFFSET(31, Needs.USER),
    EARLIEST_STORE_TIME(32, Needs.USER),
    FIND_BY_KEY(12, Needs.topic(Right.CONSUME)),
    /** This and the next name a place in the log, and are checked again for what is found there. */
    FIND_BY_POSITION(33, Needs.USER),
    SEND_BACK(36, Needs.group(Right.CONSUME, "group")),

    POP(200_050, Needs::toConsume),
    ACK(200_051, Needs.group(Right.CONSUME, "consumerGroup")),
    PEEK(200_052, Needs::toConsume),
    CHANGE_INVISIBLE_TIME(200_053, Needs.group(Right.CONSUME, "consumerGroup")),
    POP_NOTIFICATION(200_054, Needs::toConsume),
    BATCH_ACK(200_151, Needs::toAcknowledge),

    // The admin requests need the same as their counterparts in the HTTP API.
    PUT_TOPIC(17, Needs::toPutTopic),
    PUT_TOPICS(18, Needs::toPutTopics),
    DELETE_TOPIC_IN_BROKER(215, Needs.topic(Right.ADMINISTER)),
    DELETE_TOPIC_IN_NAMESRV(216, Needs.topic(Right.ADMINISTER)),
    TOPIC_CONFIG(351, Needs.USER),
    ALL_TOPIC_CONFIGS(21, Needs.USER),
    TOPIC_STATUS(202, Needs.USER),
    SYSTEM_TOPICS_IN_BROKER(305, Needs.USER),
    QUEUE_ENTRIES(321, Needs.topic(Right.CONSUME)),
    GROUPS_OF_TOPIC(300, Needs.USER),
    TOPICS_OF_GROUP(343, Needs.USER),
    PUT_GROUP(200, Needs::toPutGroup),
    PUT_GROUPS(225, Needs::toPutGroups),
    GROUP_CONFIG(352, Needs.USER),
    SET_CONSUME_MODE(401, Needs::toSetMode),
    DELETE_GROUP(207, Needs.group(Right.ADMINISTER, "groupName")),
    ALL_GROUP_CONFIGS(201, Needs.USER),
    ALL_OFFSETS(43, Needs.USER),
    PROGRESS(208, Needs.USER),
    ALL_PROGRESS(317, Needs.USER),
    RESET_OFFSETS(222, Needs::toReset),
    CONSUMER_CONNECTIONS(203, Needs.USER),
    PRODUCER_CONNECTIONS(204, Needs.VIEWER),
    ALL_PRODUCERS(328, Needs.VIEWER),
    /** The broker passes this and the next on to a consumer. */
    RUNNING_INFO(307, Needs::toInspect),
    /** It is checked again for the message that it names. */
    CONSUME_DIRECTLY(309, Needs.group(Right.ADMINISTER, "consumerGroup")),
    BROKER_STATUS(28, Needs.USER),
    REPLICA_STATUS(907, Needs.USER),
    DELETE_EXPIRED_LOG(329, Needs.ADMIN),
    DELETE_EXPIRED_QUEUES(306, Needs.ADMIN),
    DELETE_UNUSED_QUEUES(316, Needs.ADMIN),
    RATES(315, Needs.USER),
    GET_BROKER_CONFIG(26, Needs.VIEWER),
    SET_BROKER_CONFIG(25, Needs.ADMIN),
    GET_NAMESRV_CONFIG(319, Needs.VIEWER),
    SET_NAMESRV_CONFIG(318, Needs.ADMIN),
    WIPE_WRITE_PERM(205, Needs.ADMIN),
    ADD_WRITE_PERM(327, Needs.ADMIN),
    PUT_KEY(100, Needs::toPutKey),
    GET_KEY(101, Needs::toReadKeys),
    DELETE_KEY(102, Needs::toDeleteKey),
    LIST_KEYS(219, Needs::toReadKeys),
    CREATE_USER(3001, Needs.ADMIN),
    UPDATE_USER(3002, Needs.ADMIN),
    DELETE_USER(3003, Needs.ADMIN),
    GET_USER(3004, Needs.VIEWER),
    LIST_USERS(3005, Needs.VIEWER),
    CREATE_ACL(3006, Needs.ADMIN),
    UPDATE_ACL(3007, Needs.ADMIN),
    DELETE_ACL(3008, Needs.ADMIN),
    GET_ACL(3009, Needs.VIEWER),
    LIST_ACLS(3010, Needs.VIEWER),

    // Only the broker sends these.
    CHECK_TRANSACTION(39, Needs.NOBODY_MAY),
    MEMBERS_CHANGED(40, Needs.NOBODY_MAY),

    DELIVER_REPLY(326, Needs.NOBODY_MAY),

    /** Stands for any other code. */
    UNKNOWN(-1, Needs.NOBODY_MAY);

    private static final Map<Integer, RequestCode> BY_NUMBER =
            Arrays.stream(values()).collect(Collectors.toMap(RequestCode::number, code -> code));

    private final int number;

    @SuppressWarnings("ImmutableEnumChecker") // the functions have no state
    private final Needs needs;

    RequestCode(int number, Needs needs) {
        this.number = number;
        this.needs = needs;
    }

    public static RequestCode of(Frame request) {
        return BY_NUMBER.getOrDefault(request.code(), UNKNOWN);
    }

    public int number() {
        return number;
    }

    /** Whether doing it twice does no harm, so that it can be sent again to a new master when its answer was lost. */
    public boolean isRepeatable() {
        return switch (this) {
            case HEARTBEAT,
                    LEAVE,
                    LIST_MEMBERS,
                    QUERY_ASSIGNMENT,
                    LOCK,
                    UNLOCK,
                    PULL,
                    LITE_PULL,
                    QUERY_OFFSET,
                    COMMIT_OFFSET,
                    OFFSET_BY_TIME,
                    MAX_OFFSET,
                    MIN_OFFSET,
                    POP,
                    POP_NOTIFICATION,
                    END_TRANSACTION -> true;
            default -> false;
        };
    }

    public boolean isSend() {
        return this == SEND || this == SEND_BATCH || this == SEND_WITH_LONG_NAMES;
    }

    /** From the broker. A client reads either encoding, whichever it writes. */
    public Frame oneWay(Fields fields, ByteBuf body) {
        return new Frame(Frame.Encoding.JSON, Frame.Kind.ONE_WAY, number, 0, 0, null, fields, body);
    }

    /** Throws for a request that nobody may send. */
    public List<RequiredPermission> needsOf(Frame request, Catalog catalog) {
        return needs.of(request, catalog);
    }
}
