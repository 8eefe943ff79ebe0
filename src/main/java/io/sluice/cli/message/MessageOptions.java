package io.sluice.cli.message;

import io.sluice.cli.terminal.CommandFailure;
import io.sluice.model.Message;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What all the messages of one command have in common. */
final class MessageOptions {
    @Option(names = "--key", paramLabel = "KEY", description = "Messages with one key keep their order.")
    @Nullable
    String key;

    @Option(names = "--tag", paramLabel = "TAG", description = "Consumers can ask for some tags only.")
    @Nullable
    String tag;

    @Option(names = "--message-group", paramLabel = "NAME", description = "It chooses the queue, whatever the key.")
    @Nullable
    String group;

    @Option(names = "--priority", paramLabel = "N", description = "From 0, the lowest. It needs a priority topic.")
    @Nullable
    Integer priority;

    @Option(names = "--property", paramLabel = "NAME=VALUE", description = "May be given several times.")
    Map<String, String> properties = new LinkedHashMap<>();

    @Option(names = "--delay", paramLabel = "TIME", description = "Deliver each this much later, such as 10m.")
    Duration delay = Duration.ZERO;

    /** It has no body yet. */
    Message to(String topic) {
        Message message = Message.to(topic).delay(delay);
        message = key == null ? message : message.key(decoded(key));
        message = tag == null ? message : message.tag(decoded(tag));
        message = group == null ? message : message.group(decoded(group));
        message = priority == null ? message : message.priority(priority);
        for (Map.Entry<String, String> property : properties.entrySet()) {
            message = message.property(decoded(property.getKey()), decoded(property.getValue()));
        }
        return message;
    }

    /** Java has already replaced the bytes of an argument that the locale has no character for. */
    static String decoded(String argument) {
        CommandFailure.checkUsage(
                argument.indexOf('\uFFFD') < 0,
                "An argument is not text in this locale. Set LC_ALL=C.UTF-8, or give the body on standard input.");
        return argument;
    }
}
