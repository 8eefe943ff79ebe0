package io.sluice.cli.group;

import io.sluice.catalog.GroupSettings;
import io.sluice.catalog.command.GroupEdit;
import io.sluice.cli.call.ProfileOptions;
import io.sluice.cli.terminal.CommandFailure;
import io.sluice.cli.terminal.Exit;
import io.sluice.config.Units;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What can be given for a group, new or old. A list replaces the one that was there, and '' empties it. */
final class GroupOptions {
    @Option(names = "--mode", paramLabel = "MODE", description = "cluster, shared, broadcast or proxy.")
    GroupSettings.@Nullable Mode mode;

    @Option(names = "--proxy-url", paramLabel = "URL", description = "Where brokers post messages in proxy mode.")
    @Nullable
    String proxyUrl;

    @Mixin
    ProfileOptions profile = new ProfileOptions();

    @Option(names = "--max-members", paramLabel = "N", description = "Active members of a topic. 0 is any number.")
    @Nullable
    Integer maxMembers;

    @Option(names = "--allow", split = ",", paramLabel = "CIDR", description = "The only addresses that may read.")
    @Nullable
    List<String> allow;

    @Option(names = "--deny", split = ",", paramLabel = "CIDR", description = "Addresses that may not read.")
    @Nullable
    List<String> deny;

    @Option(
            names = "--broadcast-expiry",
            paramLabel = "TIME",
            description = "Keep an absent member's offsets this long.")
    @Nullable
    Duration broadcastExpiry;

    @Option(
            names = "--auto-subscribe",
            arity = "1",
            paramLabel = "true|false",
            description = "Let it read any topic while autoCreateSubscriptionGroup is off.")
    @Nullable
    Boolean autoSubscribe;

    @Option(names = "--retries", paramLabel = "N", description = "For subscriptions without their own. -1 unsets it.")
    @Nullable
    Integer retries;

    @Option(names = "--paused", arity = "1", paramLabel = "true|false", description = "Stop all its subscriptions.")
    @Nullable
    Boolean paused;

    @Option(names = "--fifo", arity = "1", paramLabel = "true|false", description = "Keep each message group in order.")
    @Nullable
    Boolean fifo;

    @Option(
            names = "--retry-delays",
            split = ",",
            paramLabel = "TIME",
            description = "Before each retry of a gRPC push consumer.")
    @Nullable
    List<String> retryDelays;

    GroupEdit toEdit() {
        return new GroupEdit(
                mode,
                proxyUrl,
                profile.owners(),
                profile.labels(),
                maxMembers,
                ProfileOptions.given(allow),
                ProfileOptions.given(deny),
                broadcastExpiry == null ? null : broadcastExpiry.toMillis(),
                autoSubscribe,
                retries,
                paused,
                fifo,
                retryDelaysMs());
    }

    /** They are parsed here, since picocli would take '' for a malformed time. */
    private @Nullable List<Long> retryDelaysMs() {
        List<String> given = ProfileOptions.given(retryDelays);
        try {
            return given == null
                    ? null
                    : given.stream()
                            .map(text -> Units.parseDuration(text).toMillis())
                            .toList();
        } catch (IllegalArgumentException e) {
            throw new CommandFailure(Exit.USAGE, "--retry-delays: " + e.getMessage());
        }
    }
}
