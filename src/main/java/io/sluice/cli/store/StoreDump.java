package io.sluice.cli.store;

import io.sluice.broker.api.StoredMessage;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.Topic;
import io.sluice.catalog.command.Existing;
import io.sluice.catalog.journal.LocalJournal;
import io.sluice.cli.terminal.Exit;
import io.sluice.cli.terminal.FailureReporter;
import io.sluice.cli.terminal.Output;
import io.sluice.cli.terminal.Terminal;
import io.sluice.model.Text;
import io.sluice.ops.view.MessageView;
import io.sluice.store.DataDirectory;
import io.sluice.store.Inspection;
import io.sluice.store.format.Damage;
import io.sluice.store.format.LogDirectory;
import io.sluice.store.format.LogRecord;
import io.sluice.store.format.RecordType;
import io.sluice.store.format.UnreadableDataException;
import io.sluice.wire.batch.BatchCursor;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "dump", description = "Print every intact message in the log, oldest first.")
final class StoreDump implements Callable<Integer> {
    @Parameters(arity = "0..1", paramLabel = "DIRECTORY", description = StoreCommands.DIRECTORY_HELP)
    Path root = Path.of("data");

    @Option(names = "--topic", paramLabel = "NAME", description = "Only this topic's.")
    @Nullable
    String topic;

    @Option(names = "--replica", paramLabel = "BROKER", description = "From the replica of another node's broker.")
    @Nullable
    String replica;

    @Option(names = "--json", description = "Print each message as a line of JSON, with its whole body.")
    boolean json;

    private final Output out = new Output();
    private final Map<Long, String> topicNames = new HashMap<>();
    private int exitCode = Exit.OK;

    @Override
    public Integer call() throws IOException {
        try (out;
                DataDirectory directory = StoreCommands.open(root, this::report)) {
            Catalog catalog = readCatalog(directory);
            if (topic != null) {
                Existing.topic(catalog, topic);
            }
            for (Topic known : catalog.topics()) {
                topicNames.put(known.id(), known.name());
            }
            Path log = replica == null ? directory.commitLogPath() : directory.placedLogPath(replica);
            Inspection.walk(LogDirectory.open(directory.disk(), log, this::report), this::print);
        }
        return exitCode;
    }

    /** Without a catalog the messages can still be rescued, under their topics' ids. */
    private Catalog readCatalog(DataDirectory directory) throws IOException {
        try {
            return LocalJournal.read(LogDirectory.open(directory.disk(), directory.catalogPath(), this::report));
        } catch (UnreadableDataException e) {
            exitCode = FailureReporter.report(e);
            return Catalog.EMPTY;
        }
    }

    private void print(LogRecord record) throws IOException {
        if (record.type() != RecordType.BATCH) {
            return;
        }
        long topicId = record.queue().topicId();
        String name = topicNames.getOrDefault(topicId, "#" + topicId);
        if (topic != null && !topic.equals(name)) {
            return;
        }
        for (BatchCursor cursor = record.batch().cursor(); cursor.next(); ) {
            StoredMessage message = StoredMessage.at(cursor, record.firstOffset(), record.storeTimeMs());
            MessageView view = MessageView.of(name, null, record.queue().queue(), message, MessageView.Encoding.AUTO);
            if (json) {
                out.json(view);
            } else {
                out.line(describe(view, message.body().readableBytes()));
            }
        }
    }

    private static String describe(MessageView view, int bodyBytes) {
        String body = view.body() != null ? Text.quote(view.body()) : "(" + Text.bytes(bodyBytes) + ", not text)";
        return "%s %s queue=%s offset=%s%s%s %s"
                .formatted(
                        view.storedAt(),
                        view.topic(),
                        view.queue(),
                        view.offset(),
                        view.key() == null ? "" : " key=" + Text.quote(view.key()),
                        view.tag() == null ? "" : " tag=" + Text.quote(view.tag()),
                        view.bodyError() == null ? body : "(" + view.bodyError() + ")");
    }

    private void report(Damage damage) {
        Terminal.warn(damage.toString());
        if (damage.kind() == Damage.Kind.LOST) {
            exitCode = Exit.FAILED;
        }
    }
}
