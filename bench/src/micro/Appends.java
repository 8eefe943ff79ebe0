package micro;

import io.sluice.store.archive.ArchiveOptions;
import io.sluice.store.disk.LocalDisk;
import io.sluice.store.format.LogDirectory;
import io.sluice.store.format.QueueKey;
import io.sluice.store.log.CommitLog;
import io.sluice.store.log.LogOptions;
import io.sluice.store.log.Replication;
import io.sluice.store.log.Write;
import io.sluice.thread.BrokerClock;
import io.sluice.wire.batch.Batch;
import io.sluice.wire.batch.Sequence;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** The writer's work for a batch of one message, in groups of 100, into the page cache. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(value = 1, jvmArgsAppend = "-XX:+UseSerialGC")
public class Appends {
    private static final InetSocketAddress SENDER = new InetSocketAddress(InetAddress.getLoopbackAddress(), 1);

    @Param({"8", "10000"})
    public int queues;

    private final Batch batch = Codecs.batchOf(1);
    private Path directory;
    private CommitLog log;
    private int next;

    @Setup(Level.Iteration)
    public void open() throws IOException {
        directory = Files.createTempDirectory("sluice");
        LogDirectory files = LogDirectory.openOrCreate(new LocalDisk(), directory, damage -> {});
        LogOptions options =
                LogOptions.of(false, 256 << 20, 0, BrokerClock.Source.SYSTEM, Replication.NONE, ArchiveOptions.FOLDER);
        log = CommitLog.open(files, options, List::of, queue -> {});
    }

    @TearDown(Level.Iteration)
    public void delete() throws IOException {
        log.close();
        try (Stream<Path> files = Files.list(directory)) {
            for (Path file : files.toList()) {
                Files.delete(file);
            }
        }
        Files.delete(directory);
    }

    @Benchmark
    @OperationsPerInvocation(Codecs.MESSAGES)
    public void append() {
        Write.Append last = null;
        for (int i = 0; i < Codecs.MESSAGES; i++) {
            last = new Write.Append(new QueueKey(1, next++ % queues), Sequence.NONE, batch, SENDER);
            log.writer().add(last);
        }
        log.writer().commit();
        if (last.failure() != null) {
            throw last.failure();
        }
    }
}
