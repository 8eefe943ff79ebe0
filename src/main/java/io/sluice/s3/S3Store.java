package io.sluice.s3;

import io.sluice.config.BucketUrl;
import io.sluice.config.Keys;
import io.sluice.config.Settings;
import io.sluice.model.Text;
import io.sluice.store.archive.ObjectStore;
import io.sluice.store.format.ObjectName;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.NoSuchFileException;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.Base64;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.retry.RetryMode;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.S3Object;

/**
 * Objects under one prefix of a bucket. They are far below the 5 GB of a single PUT, so there are no multipart uploads
 * for a crash to leave behind. S3 shows an object to reads and lists as soon as its PUT has returned.
 */
public final class S3Store implements ObjectStore, AutoCloseable {
    private static final int RANGE_NOT_SATISFIABLE = 416;
    private static final Duration CONNECT_WITHIN = Duration.ofSeconds(3);
    private static final Duration SILENT_AT_MOST = Duration.ofSeconds(10);

    /** This and the next cover the SDK's three attempts. */
    private static final Duration CALL_WITHIN = Duration.ofSeconds(15);

    private static final int SLOWEST_UPLOAD_BYTES_PER_SECOND = 256 << 10;

    private interface Call<T> {
        T on(S3Client client) throws IOException;
    }

    private final BucketUrl url;
    private final Settings settings;
    private @Nullable S3Client client;

    private S3Store(Settings settings) {
        this.url = settings.get(Keys.ARCHIVE_URL);
        this.settings = settings;
    }

    /** It asks nothing of the network until it is used, so a node starts while S3 is down. */
    public static S3Store open(Settings settings) {
        return new S3Store(settings);
    }

    /** The server checks the MD5, which compatible ones know better than the newer checksums. */
    @Override
    public void put(ObjectName name, Content content) throws IOException {
        MessageDigest md5 = md5();
        long length;
        try (InputStream in = new DigestInputStream(content.open(), md5)) {
            length = in.transferTo(OutputStream.nullOutputStream());
        }
        String digest = Base64.getEncoder().encodeToString(md5.digest());
        Duration within = CALL_WITHIN.plusSeconds(length / SLOWEST_UPLOAD_BYTES_PER_SECOND);
        call(s3 -> s3.putObject(
                put -> put.bucket(url.bucket())
                        .key(keyOf(name))
                        .contentMD5(digest)
                        .overrideConfiguration(once -> once.apiCallTimeout(within)),
                RequestBody.fromContentProvider(() -> open(content), length, "application/octet-stream")));
    }

    @Override
    public byte[] get(ObjectName name, long from, int length) throws IOException {
        return call(s3 -> {
            try {
                return s3.getObject(
                        get -> get.bucket(url.bucket())
                                .key(keyOf(name))
                                .range("bytes=" + from + "-" + (from + length - 1)),
                        (response, body) -> {
                            if (response.contentLength() == null || response.contentLength() > length) {
                                throw new IOException("The server did not keep to the range that it was asked for.");
                            }
                            byte[] bytes = new byte[response.contentLength().intValue()];
                            new DataInputStream(body).readFully(bytes);
                            return bytes;
                        });
            } catch (NoSuchKeyException e) {
                throw new NoSuchFileException(keyOf(name));
            } catch (S3Exception e) {
                if (e.statusCode() == RANGE_NOT_SATISFIABLE) {
                    return new byte[0];
                }
                throw e;
            }
        });
    }

    @Override
    public void delete(ObjectName name) throws IOException {
        call(s3 -> s3.deleteObject(delete -> delete.bucket(url.bucket()).key(keyOf(name))));
    }

    /** It holds one page of 1,000 keys at a time, and passes over those that are not Sluice's. */
    @Override
    public void list(long lineage, Visitor visitor) throws IOException {
        call(s3 -> {
            for (S3Object object : s3.listObjectsV2Paginator(
                            list -> list.bucket(url.bucket()).prefix(url.prefix() + ObjectName.prefixOf(lineage)))
                    .contents()) {
                ObjectName name =
                        ObjectName.parse(object.key().substring(url.prefix().length()));
                if (name != null) {
                    visitor.visit(name);
                }
            }
            return true;
        });
    }

    @Override
    public String location() {
        return url.toString();
    }

    @Override
    public synchronized void close() {
        if (client != null) {
            client.close();
        }
    }

    private String keyOf(ObjectName name) {
        return url.prefix() + name.key();
    }

    /** The cause is left out, as is the server's own text: for a bad signature that can repeat the key's id. */
    private <T> T call(Call<T> call) throws IOException {
        try {
            return call.on(client());
        } catch (S3Exception e) {
            String code =
                    e.awsErrorDetails() == null ? null : e.awsErrorDetails().errorCode();
            throw new IOException("S3 answered %s%s.%s"
                    .formatted(e.statusCode(), code == null ? "" : " " + Text.escape(code), adviceFor(e.statusCode())));
        } catch (SdkException | UncheckedIOException e) {
            throw new IOException(Text.escape(String.valueOf(e.getMessage())), e);
        }
    }

    private static String adviceFor(int status) {
        return switch (status) {
            case 301, 400 -> " Check archiveRegion, and that the credentials have not expired.";
            case 401, 403 -> " Check the credentials, their rights to the bucket, and this machine's clock.";
            case 404 -> " Create the bucket, or correct archiveUrl.";
            default -> "";
        };
    }

    private synchronized S3Client client() {
        if (client == null) {
            client = build();
        }
        return client;
    }

    private S3Client build() {
        S3ClientBuilder builder = S3Client.builder()
                .httpClientBuilder(UrlConnectionHttpClient.builder()
                        .connectionTimeout(CONNECT_WITHIN)
                        .socketTimeout(SILENT_AT_MOST))
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                .serviceConfiguration(s3 -> s3.chunkedEncodingEnabled(false))
                .overrideConfiguration(all -> all.apiCallTimeout(CALL_WITHIN).retryStrategy(RetryMode.STANDARD));
        // A compatible server seldom has a name in DNS for each bucket, or cares for the region.
        settings.find(Keys.ARCHIVE_ENDPOINT)
                .ifPresent(endpoint ->
                        builder.endpointOverride(endpoint).forcePathStyle(true).region(Region.US_EAST_1));
        settings.find(Keys.ARCHIVE_REGION).map(Region::of).ifPresent(builder::region);
        settings.find(Keys.ARCHIVE_ACCESS_KEY)
                .ifPresent(id -> builder.credentialsProvider(StaticCredentialsProvider.create(
                        AwsBasicCredentials.create(id, settings.get(Keys.ARCHIVE_SECRET_KEY)))));
        return builder.build();
    }

    private static InputStream open(Content content) {
        try {
            return content.open();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static MessageDigest md5() {
        try {
            return MessageDigest.getInstance("MD5");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java platform has MD5", e);
        }
    }
}
