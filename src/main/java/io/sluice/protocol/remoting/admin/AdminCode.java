package io.sluice.protocol.remoting.admin;

/** The codes of the admin requests that Sluice answers. */
public final class AdminCode {
    static final int PUT_TOPIC = 17;
    public static final int ALL_TOPIC_CONFIGS = 21;
    static final int SET_BROKER_CONFIG = 25;
    public static final int GET_BROKER_CONFIG = 26;
    public static final int BROKER_STATUS = 28;
    public static final int ALL_OFFSETS = 43;
    static final int PUT_KEY = 100;
    static final int GET_KEY = 101;
    static final int DELETE_KEY = 102;
    static final int PUT_GROUP = 200;
    public static final int ALL_GROUP_CONFIGS = 201;
    static final int TOPIC_STATUS = 202;
    static final int CONSUMER_CONNECTIONS = 203;
    static final int PRODUCER_CONNECTIONS = 204;
    static final int WIPE_WRITE_PERM = 205;
    static final int DELETE_GROUP = 207;
    static final int PROGRESS = 208;
    static final int DELETE_TOPIC_IN_BROKER = 215;
    static final int DELETE_TOPIC_IN_NAMESRV = 216;
    static final int RESET_OFFSETS = 222;
    static final int GROUPS_OF_TOPIC = 300;
    static final int RATES = 315;
    static final int SET_NAMESRV_CONFIG = 318;
    static final int GET_NAMESRV_CONFIG = 319;
    static final int ADD_WRITE_PERM = 327;
    static final int TOPIC_CONFIG = 351;

    static final int SET_CONSUME_MODE = 401;

    private AdminCode() {}
}
