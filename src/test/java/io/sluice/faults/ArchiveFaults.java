package io.sluice.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.testing.Minio;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** The archive of a run. With S3, the server also stalls or is killed during half of the other faults. */
final class ArchiveFaults implements AutoCloseable {
    enum Kind {
        NONE,
        FOLDER,
        S3
    }

    interface Step {
        void run() throws IOException, InterruptedException;
    }

    private final Kind kind;
    private final Random random;
    private final Minio minio;

    ArchiveFaults(Kind kind, Path directory, long seed) throws IOException {
        this.kind = kind;
        this.random = new Random(seed);
        this.minio = kind == Kind.S3 ? Minio.start(directory.resolve("minio")) : null;
    }

    List<String> settings() {
        List<String> s3 = minio == null ? List.of() : minio.settings("faults");
        return kind == Kind.NONE
                ? List.of()
                : Stream.concat(Stream.of("fileReservedTime=8s"), s3.stream()).toList();
    }

    /**
     * The step must not wait for a consumer, which may need the archive. A lease whose answer was lost lasts longer
     * than the log keeps its message, so even a consumer that has kept up can be waiting for the store.
     */
    void during(Step fault) throws IOException, InterruptedException {
        switch (minio == null ? -1 : random.nextInt(4)) {
            case 0 -> {
                System.out.println("   and S3 stalls");
                minio.signal("STOP");
                fault.run();
                minio.signal("CONT");
            }
            case 1 -> {
                System.out.println("   and S3 is killed");
                minio.kill();
                fault.run();
                minio.startAgain();
            }
            default -> fault.run();
        }
    }

    /** Waits until the workload's topic is in the archive alone, so that the checks read it from there. */
    void awaitArchived(Site site) {
        if (kind != Kind.NONE) {
            await().atMost(Site.PATIENCE).pollInterval(Duration.ofMillis(500)).untilAsserted(() -> {
                JsonNode figures =
                        site.http(0).get("topics/" + Workload.TOPIC).json().path("figures");
                assertThat(figures.path("missingBrokers")).isEmpty();
                assertThat(figures.path("archiveBytes").asLong()).isPositive();
                assertThat(figures.path("logBytes").asLong()).isZero();
            });
        }
    }

    @Override
    public void close() {
        if (minio != null) {
            minio.close();
        }
    }
}
