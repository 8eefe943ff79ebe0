package io.sluice.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.config.Settings;
import io.sluice.store.format.ObjectName;
import io.sluice.testing.Minio;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the archive assumes of S3, against a real server. */
class S3StoreTest {
    private static Minio minio;

    @BeforeAll
    static void start(@TempDir Path directory) throws IOException {
        minio = Minio.start(directory);
    }

    @AfterAll
    static void stop() {
        if (minio != null) {
            minio.close();
        }
    }

    @Test
    void aRangeIsCutAtTheObjectsEndAndAMissingObjectIsToldFromAFailure() throws IOException {
        byte[] bytes = new byte[5 << 20];
        new Random(1).nextBytes(bytes);
        try (S3Store store = open("ranges")) {
            store.put(name(1, 1), () -> new ByteArrayInputStream(bytes));

            assertThat(store.contentOf(name(1, 1)).open().readAllBytes()).isEqualTo(bytes);
            assertThat(store.get(name(1, 1), bytes.length - 3, 100)).hasSize(3);
            assertThat(store.get(name(1, 1), bytes.length, 100)).isEmpty();
            store.delete(name(1, 1));
            store.delete(name(1, 1));
            assertThatThrownBy(() -> store.get(name(1, 1), 0, 1)).isInstanceOf(NoSuchFileException.class);
        }
        try (S3Store store = open("ranges", "archiveUrl=s3://absent")) {
            assertThatThrownBy(() -> store.get(name(1, 1), 0, 1))
                    .hasMessage("S3 answered 404 NoSuchBucket. Create the bucket, or correct archiveUrl.");
        }
    }

    @Test
    void anUploadThatDiffersFromItsChecksumIsNotStored() {
        AtomicInteger opened = new AtomicInteger();
        try (S3Store store = open("changing")) {
            assertThatThrownBy(() -> store.put(
                            name(1, 1),
                            () -> new ByteArrayInputStream(new byte[] {(byte) Math.min(1, opened.getAndIncrement())})))
                    .hasMessageContaining("400 BadDigest");
        }
        assertThat(minio.keys("changing")).isEmpty();
    }

    @Test
    void aListGoesOverPagesAndShowsOneLineageAlone() throws IOException {
        try (S3Store store = open("pages")) {
            List<ObjectName> names =
                    IntStream.range(0, 1010).mapToObj(number -> name(7, number)).toList();
            for (ObjectName name :
                    Stream.concat(names.stream(), Stream.of(name(8, 1))).toList()) {
                store.put(name, () -> new ByteArrayInputStream(new byte[1]));
            }
            List<ObjectName> listed = new ArrayList<>();

            store.list(7, listed::add);

            assertThat(listed).isEqualTo(names);
        }
    }

    private static ObjectName name(long lineage, long number) {
        return new ObjectName(3, number, new ObjectName.Uploader(lineage, 1, 0));
    }

    private static S3Store open(String prefix, String... overrides) {
        Map<String, String> values = new HashMap<>();
        Stream.concat(minio.settings(prefix).stream(), Stream.of(overrides))
                .map(each -> each.split("=", 2))
                .forEach(pair -> values.put(pair[0], pair[1]));
        return S3Store.open(Settings.of(values));
    }
}
