package io.sluice.cli.topic;

import io.sluice.admin.body.Rotation;
import io.sluice.cli.call.AdminClient;
import io.sluice.cli.call.ApiChange;
import io.sluice.cli.call.ChangeOptions;
import io.sluice.cli.terminal.CommandFailure;
import io.sluice.cli.terminal.Exit;
import io.sluice.cli.terminal.Table;
import io.sluice.model.Text;
import io.sluice.ops.view.IssuedToken;
import io.sluice.ops.view.SendTokenView;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "token",
        description = "Print a new token that sends to this topic, and does nothing else.",
        footer = """

        It replaces the topic's last one. Examples:
          sluice topic token orders --grace 1h
          sluice topic token orders --revoke\
        """)
final class TopicToken implements Runnable {
    @Parameters(paramLabel = "TOPIC")
    String topic = "";

    @Option(names = "--grace", paramLabel = "TIME", description = "For which the last one still works. Default: none.")
    Duration grace = Duration.ZERO;

    @Option(names = "--revoke", description = "End the last one, and make none.")
    boolean revoke;

    @Option(names = "--show", description = "Say whether it has one, and make none.")
    boolean show;

    @Mixin
    ChangeOptions admin = new ChangeOptions();

    @Override
    public void run() {
        String path = AdminClient.path("topic", topic) + "/send-token";
        CommandFailure.checkUsage(!(show && revoke), "Give at most one of --show and --revoke.");
        if (show) {
            SendTokenView token =
                    admin.client().all(AdminClient.with("/send-tokens", "q", topic), SendTokenView.class).stream()
                            .filter(each -> each.topic().equals(topic))
                            .findAny()
                            .orElseThrow(() -> new CommandFailure(
                                    Exit.NOT_FOUND, "The topic " + Text.quote(topic) + " has no send token."));
            admin.print(
                    token,
                    out -> new Table()
                            .row("Access key", token.accessKey())
                            .rowIfAny("Made by", token.sponsor())
                            .rowIfAny("The last one works until", token.formerValidUntil())
                            .printTo(out));
        } else if (revoke) {
            admin.make(ApiChange.delete(path, admin.reason()), "Revoked the send token of " + topic + ".");
        } else {
            admin.make(
                    ApiChange.post(path, new Rotation(grace.toMillis(), null, admin.reason())),
                    IssuedToken.class,
                    (issued, out) -> out.line(issued.token()));
        }
    }
}
