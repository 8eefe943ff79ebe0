package cluster;

import java.util.List;

/** Which brokers the three nodes hold. */
enum Layout {
    /** A broker for each node, with replicas on both others. */
    DEFAULT,
    UNREPLICATED,
    /** Three replicas of the first broker. */
    ONE_BROKER;

    static Layout ofCase(String name) {
        return switch (name) {
            case "outage" -> DEFAULT;
            case "replicas" -> ONE_BROKER;
            default -> UNREPLICATED;
        };
    }

    String broker(int node) {
        return Site.BROKERS.get(this == ONE_BROKER ? 0 : node);
    }

    List<String> settings(int node) {
        return switch (this) {
            case DEFAULT -> List.of();
            case UNREPLICATED -> List.of("replicationFactor=1");
            // The master is also measured alone, and SIGTERM without the forwarding that the default layout has.
            case ONE_BROKER -> List.of("brokerId=" + node, "minInSyncReplicas=1", "handoverGrace=0s");
        };
    }
}
