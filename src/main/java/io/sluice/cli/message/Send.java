package io.sluice.cli.message;

import io.sluice.cli.call.NamesrvOption;
import io.sluice.cli.terminal.Exit;
import io.sluice.cli.terminal.FailureReporter;
import io.sluice.cli.terminal.Output;
import io.sluice.cli.terminal.Terminal;
import io.sluice.client.ProducerOptions;
import io.sluice.client.SluiceClient;
import io.sluice.model.Compression;
import io.sluice.model.Limits;
import io.sluice.model.Message;
import io.sluice.model.Receipt;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "send",
        description = "Send each argument, or else each line of input, as a message.",
        sortOptions = false,
        footer = """

                Examples:
                  sluice send orders '{"id":17}' --key o-17 --tag paid
                  tail -f app.log | sluice send logs --key host-3 --quiet\
                """)
public final class Send implements Callable<Integer> {
    private static final int MAX_FAILURES_SHOWN = 10;

    @Parameters(index = "0", paramLabel = "TOPIC", description = "It is created if need be, and if the node allows.")
    String topic = "";

    @Parameters(index = "1..*", paramLabel = "BODY", description = "Without any, standard input is read.")
    List<String> bodies = new ArrayList<>();

    @Mixin
    NamesrvOption namesrv = new NamesrvOption();

    @Mixin
    MessageOptions each = new MessageOptions();

    @Option(names = "--queue", paramLabel = "N", description = "The queue, whatever the key.")
    @Nullable
    Integer queue;

    @Option(names = "--compression", paramLabel = "KIND", description = "none, lz4, zstd or zlib.")
    Compression compression = Compression.NONE;

    @Option(names = "--timeout", paramLabel = "TIME", description = "For each message, with retries. Default: 30s.")
    Duration timeout = Duration.ofSeconds(30);

    @Option(names = "--json", description = "Print each receipt as a line of JSON.")
    boolean json;

    @Option(
            names = {"-q", "--quiet"},
            description = "Print no receipts.")
    boolean quiet;

    private long stored;
    private long failed;
    private int exitCode = Exit.OK;

    @Override
    public Integer call() throws InterruptedException {
        SendPipeline.Source source = source(pattern());
        ProducerOptions options =
                ProducerOptions.defaults().compression(compression).sendTimeout(timeout);
        try (SluiceClient client = namesrv.client()) {
            NamesrvOption.topicExists(client, topic);
            SendPipeline pipeline = new SendPipeline(client.producer(options));
            pipeline.start(source);
            collect(pipeline);
            Exception unreadable = pipeline.sourceFailure();
            if (unreadable != null) {
                exitCode = Math.max(exitCode, FailureReporter.report(unreadable));
            }
        }
        if (exitCode != Exit.OK && stored + failed > 1) {
            Terminal.warn(stored + " stored, " + failed + " failed, and any others were not sent.");
        }
        return exitCode;
    }

    private void collect(SendPipeline pipeline) throws InterruptedException {
        Output out = new Output();
        for (CompletableFuture<Receipt> send = pipeline.take(); send != null; send = pipeline.take()) {
            try {
                Receipt receipt = send.get();
                stored++;
                unlessQuiet(() -> print(receipt, out));
            } catch (ExecutionException e) {
                pipeline.end();
                fail(Objects.requireNonNullElse(e.getCause(), e));
            }
            if (!pipeline.nextIsDone()) {
                unlessQuiet(out::flush);
            }
        }
    }

    /** Sending goes on when nobody reads the receipts any more, so that exit code 0 means that all was stored. */
    private void unlessQuiet(Runnable write) {
        try {
            if (!quiet) {
                write.run();
            }
        } catch (Output.PipeClosed e) {
            quiet = true;
        }
    }

    private void print(Receipt receipt, Output out) {
        if (json) {
            out.json(receipt);
        } else {
            String place = receipt.offset() < 0 ? "delayed" : "offset " + receipt.offset();
            out.line("stored in %s on %s, queue %s, %s, id %s"
                    .formatted(topic, receipt.broker(), receipt.queue(), place, receipt.messageId()));
        }
    }

    private void fail(Throwable failure) {
        failed++;
        exitCode = Math.max(exitCode, FailureReporter.exitCode(failure));
        if (failed <= MAX_FAILURES_SHOWN) {
            Terminal.warn("message " + (stored + failed) + ": " + FailureReporter.describe(failure));
        }
    }

    private Message pattern() {
        Message message = each.to(topic);
        return queue == null ? message : message.queue(queue);
    }

    private SendPipeline.Source source(Message pattern) {
        if (!bodies.isEmpty()) {
            Iterator<String> rest =
                    bodies.stream().map(MessageOptions::decoded).toList().iterator();
            return () -> rest.hasNext() ? pattern.body(rest.next()) : null;
        }
        LineReader lines = new LineReader(Terminal.current().in(), Limits.MAX_BODY_BYTES);
        return () -> {
            byte[] line = lines.next();
            return line == null ? null : pattern.body(line);
        };
    }
}
