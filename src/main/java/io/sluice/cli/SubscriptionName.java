package io.sluice.cli;

import picocli.CommandLine.Parameters;

/** The two parameters that name a subscription. */
final class SubscriptionName {
    @Parameters(index = "0", paramLabel = "GROUP")
    String group = "";

    @Parameters(index = "1", paramLabel = "TOPIC")
    String topic = "";

    String path() {
        return AdminClient.path("group", group) + AdminClient.path("subscription", topic);
    }
}
