package io.sluice.cluster.replica;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.sluice.catalog.ReplicaSet.Standing;
import io.sluice.cluster.replica.CopyCalls.Chunk;
import io.sluice.cluster.replica.CopyCalls.Confirm;
import io.sluice.cluster.replica.CopyCalls.Fetch;
import io.sluice.cluster.replica.CopyCalls.Match;
import io.sluice.cluster.replica.CopyCalls.Matched;
import io.sluice.store.disk.Disk;
import io.sluice.store.disk.DiskFile;
import io.sluice.store.disk.LocalDisk;
import io.sluice.store.log.LogCopy;
import io.sluice.store.log.LogEnd;
import io.sluice.thread.Threads;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A replica on real files, whose syncs the test holds up or fails. */
class ReplicaFetcherTest {
    private static final int CHUNK_BYTES = 512 << 10;

    /** The first chunk is always synced at once, since it says where the master's log begins. */
    private static final int FIRST_BYTES = 100;

    private static final long LOG_BYTES = FIRST_BYTES + 3 * CHUNK_BYTES + 10;

    private final CompletableFuture<Boolean> syncsSucceed = new CompletableFuture<>();
    private final AtomicLong fetched = new AtomicLong();
    private final AtomicLong confirmed = new AtomicLong();
    private volatile boolean losesConfirms;
    private ReplicaFetcher replica;

    @BeforeEach
    void copyWhileNoSyncEnds(@TempDir Path directory) {
        LogCopy copy = new LogCopy(gatedDisk(), directory.resolve("commitlog"), damage -> {});
        ReplicaFetcher.Options options = new ReplicaFetcher.Options("broker-a", "n2", 1, 1, 0, 0, false);
        replica = new ReplicaFetcher(options, new ScriptedMaster(), copy, () -> Standing.IN_SYNC).start();
        await().until(() -> fetched.get() == LOG_BYTES);
    }

    @AfterEach
    void close() throws IOException {
        syncsSucceed.complete(true);
        replica.close();
    }

    @Test
    void itFetchesOnDuringASyncAndConfirmsOnlyAfterIt() {
        assertThat(confirmed).hasValue(FIRST_BYTES);

        syncsSucceed.complete(true);

        await().until(() -> confirmed.get() == LOG_BYTES);
    }

    @Test
    void aFetchMakesUpForALostConfirmation() {
        losesConfirms = true;

        syncsSucceed.complete(true);

        await().until(() -> confirmed.get() == LOG_BYTES);
    }

    @Test
    void aFailedSyncConfirmsNothingAndStopsTheCopy() {
        syncsSucceed.complete(false);

        await().until(replica::hasFailed);
        assertThat(confirmed).hasValue(FIRST_BYTES);
    }

    private Disk gatedDisk() {
        Disk disk = new LocalDisk();
        return proxy(Disk.class, (self, method, arguments) -> {
            Object result = call(disk, method, arguments);
            return method.getName().equals("openToWrite") ? gated((DiskFile) result) : result;
        });
    }

    private DiskFile gated(DiskFile file) {
        return proxy(DiskFile.class, (self, method, arguments) -> {
            if (method.getName().equals("sync") && file.size() >= CHUNK_BYTES && !syncsSucceed.join()) {
                throw new IOException("Input/output error");
            }
            return call(file, method, arguments);
        });
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }

    private static Object call(Object target, Method method, Object[] arguments) throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }

    private final class ScriptedMaster implements CopyCalls.Source {
        @Override
        public CopyCalls.ArchiveNews followArchive(CopyCalls.FollowArchive request) throws IOException {
            throw new IOException("A fetcher does not follow the archive");
        }

        @Override
        public Matched match(Match request) {
            return new Matched(7, 0, LogEnd.NONE);
        }

        @Override
        public Chunk fetch(Fetch request) {
            if (request.confirms()) {
                confirmed.accumulateAndGet(request.position(), Math::max);
            }
            fetched.set(request.position());
            int most = request.position() == 0 ? FIRST_BYTES : CHUNK_BYTES;
            int size = (int) Math.min(most, LOG_BYTES - request.position());
            if (size == 0) {
                Threads.pause(20); // as a master does that has nothing new
            }
            return Chunk.allocate(0, 0, true, size);
        }

        @Override
        public void confirm(Confirm request) throws IOException {
            if (losesConfirms) {
                throw new IOException("The connection was closed");
            }
            confirmed.accumulateAndGet(request.position(), Math::max);
        }
    }
}
