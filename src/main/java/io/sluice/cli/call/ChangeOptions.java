package io.sluice.cli.call;

import io.sluice.cli.table.AuditTables;
import io.sluice.cli.terminal.Confirmation;
import io.sluice.cli.terminal.Output;
import io.sluice.cli.terminal.Terminal;
import io.sluice.ops.view.Preview;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of every command that changes something over HTTP. */
public class ChangeOptions extends AdminOptions {
    @Option(names = "--dry-run", description = "Say what would happen, and change nothing.")
    public boolean dryRun;

    @Mixin
    private ReasonOption reason = new ReasonOption();

    public @Nullable String reason() {
        return reason.text;
    }

    public <T> void make(ApiChange change, Class<T> type, BiConsumer<T, Output> table) {
        make(change, answer -> print(answer, type, table));
    }

    public void make(ApiChange change, String done) {
        make(change, answer -> say(done));
    }

    public void make(ApiChange change, Consumer<byte[]> then) {
        if (dryRun) {
            print(qualified(change).rehearse(client()), Preview.class, AuditTables::preview);
        } else {
            then.accept(qualified(change).make(client()));
        }
    }

    /**
     * Says what the change would destroy, and then asks as {@link Confirmation#ask} does. Returns the change within the
     * bounds of what the user was shown.
     */
    public ApiChange confirm(ApiChange change, Confirmation yes, String question, String warning, String declined) {
        if (dryRun || yes.isSettled()) {
            return change.within(yes.bounds);
        }
        Preview preview = client().parse(qualified(change).rehearse(client()), Preview.class);
        preview.losses().forEach(Terminal::warn);
        yes.ask(question, warning, declined);
        return change.within(preview.bounds());
    }

    /** The change as it is sent. */
    ApiChange qualified(ApiChange change) {
        return change;
    }
}
