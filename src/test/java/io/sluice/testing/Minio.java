package io.sluice.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Object;

/**
 * A real S3 server on loopback, with one bucket. Without {@code minio} on the PATH, a test that starts it is skipped.
 */
public final class Minio implements AutoCloseable {
    public static final String ACCESS_KEY = "test-access-key";
    public static final String SECRET_KEY = "test-secret-0a1b2c3d";
    private static final String BUCKET = "archive";

    static {
        System.setProperty("aws.disableEc2Metadata", "true");
    }

    private final Path directory;
    private final int port = TestPorts.pick();
    private final S3Client s3 = S3Client.builder()
            .endpointOverride(endpoint())
            .forcePathStyle(true)
            .region(Region.US_EAST_1)
            .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create(ACCESS_KEY, SECRET_KEY)))
            .build();
    private Process process;

    private Minio(Path directory) {
        this.directory = directory;
    }

    public static Minio start(Path directory) throws IOException {
        assumeTrue(
                Stream.of(System.getenv("PATH").split(File.pathSeparator))
                        .anyMatch(each -> Files.isExecutable(Path.of(each, "minio"))),
                "The tests of S3 need MinIO's server, as minio on the PATH.");
        Minio minio = new Minio(Files.createDirectories(directory));
        minio.startAgain();
        minio.s3.createBucket(bucket -> bucket.bucket(BUCKET));
        return minio;
    }

    /** For a node that is to keep its archive under that prefix. */
    public List<String> settings(String prefix) {
        return List.of(
                "archiveUrl=s3://" + BUCKET + "/" + prefix,
                "archiveEndpoint=" + endpoint(),
                "archiveAccessKey=" + ACCESS_KEY,
                "archiveSecretKey=" + SECRET_KEY);
    }

    public List<String> keys(String prefix) {
        return s3.listObjectsV2Paginator(list -> list.bucket(BUCKET).prefix(prefix + "/")).contents().stream()
                .map(S3Object::key)
                .toList();
    }

    public void startAgain() throws IOException {
        ProcessBuilder command = new ProcessBuilder(
                        "minio",
                        "server",
                        "--quiet",
                        "--address",
                        "127.0.0.1:" + port,
                        "--config-dir",
                        directory.resolve("config").toString(),
                        directory.resolve("data").toString())
                .redirectErrorStream(true)
                .redirectOutput(directory.resolve("minio.log").toFile());
        // It must not look for updates, or open its console on every address.
        command.environment()
                .putAll(Map.of(
                        "MINIO_ROOT_USER",
                        ACCESS_KEY,
                        "MINIO_ROOT_PASSWORD",
                        SECRET_KEY,
                        "MINIO_UPDATE",
                        "off",
                        "MINIO_BROWSER",
                        "off"));
        process = command.start();
        await().atMost(TestCluster.PATIENCE).ignoreExceptions().until(() -> s3.listBuckets() != null);
    }

    /** STOP makes it take connections and answer nothing, until CONT. */
    public void signal(String name) throws IOException, InterruptedException {
        assertThat(new ProcessBuilder("kill", "-" + name, Long.toString(process.pid()))
                        .start()
                        .waitFor())
                .isZero();
    }

    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        kill();
        s3.close();
    }

    private URI endpoint() {
        return URI.create("http://127.0.0.1:" + port);
    }
}
