package io.sluice.cli.user;

import io.sluice.admin.body.QuotaChange;
import io.sluice.catalog.access.Quota;
import io.sluice.cli.call.AdminClient;
import io.sluice.cli.call.AdminOptions;
import io.sluice.cli.call.ApiChange;
import io.sluice.cli.call.ChangeOptions;
import io.sluice.cli.terminal.Columns;
import io.sluice.cli.terminal.Converter;
import io.sluice.cli.terminal.Output;
import io.sluice.config.Units;
import io.sluice.model.Text;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "quota", description = "Limit how fast each node takes a user's or a topic's sends.", footer = """

        Examples:
          sluice quota set user:shop --messages 5000
          sluice quota set topic:clicks --bytes 20MiB
          sluice quota list
          sluice quota delete user:shop\
        """)
public final class QuotaCommands {
    @Command(name = "list", description = "List the quotas.")
    void list(@Mixin AdminOptions admin) {
        admin.printAll("/quotas", Quota.class, QuotaCommands::print);
    }

    @Command(name = "set", description = "Set a quota. A rate that is left out has no limit.")
    void set(
            @Parameters(paramLabel = "user:NAME|topic:NAME") String name,
            @Option(names = "--messages", paramLabel = "N", description = "A second.") @Nullable Long messages,
            @Option(names = "--bytes", paramLabel = "SIZE", description = "A second.", converter = Size.class) @Nullable
                    Long bytes,
            @Mixin ChangeOptions admin) {
        admin.make(
                ApiChange.put(AdminClient.path("quota", name), new QuotaChange(messages, bytes, admin.reason())),
                Quota.class,
                (quota, out) -> print(List.of(quota), out));
    }

    @Command(name = "delete", description = "Lift a quota.")
    void delete(@Parameters(paramLabel = "user:NAME|topic:NAME") String name, @Mixin ChangeOptions admin) {
        admin.make(
                ApiChange.delete(AdminClient.path("quota", name), admin.reason()), "Lifted the quota of " + name + ".");
    }

    private static void print(List<Quota> quotas, Output out) {
        new Columns<>(quotas)
                .add("OF", Quota::name)
                .add("MESSAGES/S", quota -> quota.messagesPerSecond() == 0 ? "-" : quota.messagesPerSecond())
                .add("BYTES/S", quota -> quota.bytesPerSecond() == 0 ? "-" : Text.bytes(quota.bytesPerSecond()))
                .printTo(out);
    }

    static final class Size implements ITypeConverter<Long> {
        @Override
        public Long convert(String text) {
            return new Converter<>(Units::parseBytes).convert(text);
        }
    }
}
