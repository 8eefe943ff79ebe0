package io.sluice.cli.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.cli.call.AdminClient;
import io.sluice.cli.call.AdminOptions;
import io.sluice.cli.call.When;
import io.sluice.cli.table.MessageTables;
import io.sluice.cli.terminal.CommandFailure;
import io.sluice.cli.terminal.Exit;
import io.sluice.cli.terminal.Output;
import io.sluice.cli.terminal.Terminal;
import io.sluice.model.Limits;
import io.sluice.ops.view.MessageView;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "tail",
        description = "Print a topic's messages as they are stored, without a group. With --json, a line each.",
        sortOptions = false,
        footer = """

            Examples:
              sluice message tail orders --tags paid
              sluice message tail orders --from 5m --count 100 --json\
            """)
final class MessageTail implements Callable<Integer> {
    private static final long RETRY_EVERY_MS = 1000;
    private static final int MAX_RETRIES = 60;

    /** The largest message as JSON, whose escapes can double it. */
    private static final int MAX_LINE_BYTES = 3 * Limits.MAX_FRAME_BYTES;

    /** What the data of a {@code broker} or an {@code end} event may have. */
    private record Notice(
            @Nullable String broker,
            @Nullable String error,
            @Nullable String detail) {}

    @Parameters(paramLabel = "TOPIC")
    String topic = "";

    @Mixin
    FilterOption filter = new FilterOption();

    @Option(names = "--from", paramLabel = "WHEN", description = "Begin earlier than now: " + When.HELP + ".")
    @Nullable
    String from;

    @Option(names = "--count", paramLabel = "N", description = "Stop after this many messages.")
    long count = Long.MAX_VALUE;

    @Mixin
    AdminOptions admin = new AdminOptions();

    private @Nullable String cursor;
    private long printed;

    @Override
    public Integer call() throws InterruptedException {
        CommandFailure.checkUsage(count > 0, "--count must be 1 or more.");
        String path = When.addTo(
                AdminClient.with(AdminClient.path("topic", topic) + "/tail", "tags", filter.text), "from", from);
        for (int failures = 0; ; failures++) {
            try (InputStream events = admin.client().stream(AdminClient.with(path, "after", cursor))) {
                failures = 0;
                if (copy(new LineReader(events, MAX_LINE_BYTES))) {
                    return Exit.OK;
                }
            } catch (IOException broken) {
                // It resumes below, as after a stream that has ended.
            } catch (CommandFailure failure) {
                if (cursor == null || failure.exitCode() != Exit.UNREACHABLE || failures >= MAX_RETRIES) {
                    throw failure;
                }
            }
            if (failures == 0) {
                Terminal.warn("the connection has ended. Trying to resume, for a minute.");
            }
            Thread.sleep(RETRY_EVERY_MS);
        }
    }

    /** Returns whether it has printed enough. An event counts only once its blank line has come. */
    private boolean copy(LineReader lines) throws IOException {
        Output out = new Output();
        Map<String, String> fields = new HashMap<>();
        for (byte[] line = lines.next(); line != null; line = lines.next()) {
            if (line.length > 0) {
                String[] field = new String(line, UTF_8).split(": ", 2);
                fields.put(field[0], field[field.length - 1]);
                continue;
            }
            String data = fields.get("data");
            if (data != null) {
                show(fields.getOrDefault("event", "message"), data.getBytes(UTF_8), out);
            }
            cursor = fields.getOrDefault("id", cursor);
            fields.clear();
            if (printed == count) {
                return true;
            }
        }
        return false;
    }

    private void show(String event, byte[] data, Output out) {
        if (event.equals("message")) {
            if (admin.json) {
                out.raw(data);
            } else {
                MessageTables.line(admin.client().parse(data, MessageView.class), out);
            }
            out.flush();
            printed++;
            return;
        }
        Notice notice = admin.client().parse(data, Notice.class);
        if (event.equals("end")) {
            throw new CommandFailure(Exit.NOT_FOUND, String.valueOf(notice.detail()));
        }
        Terminal.warn(notice.broker()
                + (notice.error() == null ? " answers again." : " is left out for now. " + notice.error()));
    }
}
