package io.sluice.admin.http;

import static io.sluice.admin.http.RoutePermission.PUBLIC;

import io.netty.handler.codec.http.HttpResponseStatus;
import io.sluice.model.ErrorCode;
import io.sluice.model.Text;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;

/** Serves pages and their parts from the jar, under a Content-Security-Policy. */
public record Assets(Budget budget, String policy) {
    /** The largest is Swagger UI's script. */
    public static final int MAX_BYTES = 2 << 20;

    /** A page may load nothing from elsewhere, nor have a script or a style in its text. */
    public static final String OWN_FILES_ONLY =
            "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

    /** No part of it can be {@code ..}, so it stays in its folder. */
    private static final Pattern FILE = Pattern.compile("([\\w-]+/){0,4}[\\w-]+(\\.[\\w-]+)?\\.(js|css|svg)");

    /** {@code resource} is its place on the class path. */
    public Endpoint serve(String path, String resource) {
        return serving(path, http -> resource);
    }

    /** The scripts, styles and pictures in a folder of the class path. Both arguments end in a slash. */
    public Endpoint serveFolder(String path, String folder) {
        return serving(path + "*", http -> {
            String file = Objects.requireNonNullElse(http.path("*"), "");
            if (!FILE.matcher(file).matches()) {
                throw missing(file);
            }
            return folder + file;
        });
    }

    private Endpoint serving(String path, Function<Exchange, String> locate) {
        return Endpoint.get(path, PUBLIC, "A page, or a part of one.")
                .reserving(budget, MAX_BYTES)
                .writing("*/*", http -> {
                    String resource = locate.apply(http);
                    return http.onWorker(() -> read(resource)).compose(bytes -> answer(http, resource, bytes));
                });
    }

    /** A browser keeps the file but asks each time, so that it never mixes the parts of two versions. */
    private Future<Void> answer(Exchange http, String resource, byte[] bytes) {
        CRC32C checksum = new CRC32C();
        checksum.update(bytes);
        String tag = "\"%x-%x\"".formatted(bytes.length, checksum.getValue());
        HttpServerResponse response = http.response()
                .putHeader(HttpHeaders.CACHE_CONTROL, "no-cache")
                .putHeader(HttpHeaders.ETAG, tag)
                .putHeader("Content-Security-Policy", policy);
        return tag.equals(http.header("If-None-Match"))
                ? response.setStatusCode(HttpResponseStatus.NOT_MODIFIED.code()).end()
                : response.putHeader(HttpHeaders.CONTENT_TYPE, mediaTypeOf(resource) + "; charset=utf-8")
                        .end(Buffer.buffer(bytes));
    }

    private static byte[] read(String resource) throws IOException {
        try (InputStream in = Assets.class.getResourceAsStream(resource)) {
            if (in == null) {
                throw missing(resource.substring(resource.lastIndexOf('/') + 1));
            }
            return in.readAllBytes();
        }
    }

    private static HttpRefusal missing(String file) {
        return new HttpRefusal(
                HttpResponseStatus.NOT_FOUND, ErrorCode.INVALID_REQUEST, "No such file: " + Text.quote(file));
    }

    private static String mediaTypeOf(String resource) {
        return switch (resource.substring(resource.lastIndexOf('.') + 1)) {
            case "html" -> "text/html";
            case "css" -> "text/css";
            case "js" -> "text/javascript";
            case "svg" -> "image/svg+xml";
            default -> throw new IllegalArgumentException(resource + " is of no known kind");
        };
    }
}
