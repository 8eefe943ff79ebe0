package io.sluice.protocol.remoting.codec;

/** The codes of the RocketMQ requests that Sluice answers or sends. */
public final class RequestCode {
    public static final int SEND_WITH_LONG_NAMES = 10;
    public static final int PULL = 11;
    public static final int FIND_BY_KEY = 12;
    public static final int QUERY_OFFSET = 14;
    public static final int COMMIT_OFFSET = 15;
    public static final int OFFSET_BY_TIME = 29;
    public static final int MAX_OFFSET = 30;
    public static final int MIN_OFFSET = 31;
    public static final int EARLIEST_STORE_TIME = 32;
    public static final int FIND_BY_POSITION = 33;
    public static final int HEARTBEAT = 34;
    public static final int LEAVE = 35;
    public static final int SEND_BACK = 36;
    public static final int END_TRANSACTION = 37;
    public static final int LIST_MEMBERS = 38;
    public static final int CHECK_TRANSACTION = 39;
    public static final int RUNNING_INFO = 307;
    public static final int MEMBERS_CHANGED = 40;
    public static final int LOCK = 41;
    public static final int UNLOCK = 42;
    public static final int CHECK_FILTER = 46;
    public static final int ROUTE = 105;
    public static final int CLUSTER_INFO = 106;
    public static final int LIST_TOPICS = 206;
    public static final int SEND = 310;
    public static final int SEND_BATCH = 320;
    public static final int REPLY_WITH_LONG_NAMES = 324;
    public static final int REPLY = 325;
    public static final int DELIVER_REPLY = 326;
    public static final int LITE_PULL = 361;
    public static final int RECALL = 370;

    public static final int QUERY_ASSIGNMENT = 400;
    public static final int POP = 200_050;
    public static final int ACK = 200_051;
    public static final int CHANGE_INVISIBLE_TIME = 200_053;

    private RequestCode() {}
}
