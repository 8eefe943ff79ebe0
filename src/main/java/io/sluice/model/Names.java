package io.sluice.model;

/** The rules for names, which are RocketMQ's. Each check returns the name, or throws {@code INVALID_NAME}. */
public final class Names {
    /** The topic whose queues and permission a topic gets when it is created by its first send. */
    public static final String TEMPLATE = "TBW102";

    /** A system topic that no one writes to. Its route has every broker, which the template's does not. */
    public static final String ON_EVERY_BROKER = "RMQ_SYS_TRANS_HALF_TOPIC";

    /** The system topic that clients write their traces to. */
    public static final String TRACES = "RMQ_SYS_TRACE_TOPIC";

    /** By character. Every message's topic is checked. */
    private static final boolean[] ALLOWED = allowed();

    private Names() {}

    public static String checkTopic(String name) {
        return check("topic", name, Limits.MAX_TOPIC_NAME_LENGTH);
    }

    public static String checkGroup(String name) {
        return check("group", name, Limits.MAX_GROUP_NAME_LENGTH);
    }

    /** A client's id is free text, because RocketMQ's clients put addresses and instance names in it. */
    public static String checkClientId(String id) {
        checkLength("client id", id, Limits.MAX_CLIENT_ID_LENGTH);
        return id;
    }

    private static String check(String kind, String name, int maxLength) {
        checkLength(kind + " name", name, maxLength);
        for (int i = 0; i < name.length(); i++) {
            if (!isAllowed(name.charAt(i))) {
                throw ErrorCode.INVALID_NAME.exception(
                        "The %s name %s contains %s. Only A-Z, a-z, 0-9, _, -, %% and | are allowed."
                                .formatted(
                                        kind, Text.quote(name), Text.quote(Character.toString(name.codePointAt(i)))));
            }
        }
        return name;
    }

    private static void checkLength(String what, String text, int maxLength) {
        if (text.isEmpty() || text.length() > maxLength) {
            throw ErrorCode.INVALID_NAME.exception("The %s %s has %s characters. It must have 1 to %s."
                    .formatted(what, Text.quote(text), text.length(), maxLength));
        }
    }

    private static boolean isAllowed(char c) {
        return c < ALLOWED.length && ALLOWED[c];
    }

    private static boolean[] allowed() {
        boolean[] allowed = new boolean[128];
        for (int c = 0; c < allowed.length; c++) {
            allowed[c] = Character.isLetterOrDigit(c) || "_-%|".indexOf(c) >= 0;
        }
        return allowed;
    }
}
