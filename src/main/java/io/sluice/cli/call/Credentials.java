package io.sluice.cli.call;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.cli.terminal.CommandFailure;
import io.sluice.cli.terminal.Exit;
import io.sluice.cli.terminal.TextFile;
import io.sluice.client.ClientOptions;
import io.sluice.client.internal.net.Security;
import io.sluice.wire.crypto.Pem;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A command's keys or token, and its TLS settings. They come from a file or the environment, since other users can see
 * a command line.
 *
 * @param directory in which the files that they name are looked for
 */
public record Credentials(Map<String, String> values, Path directory) {
    public static final Credentials NONE = new Credentials(Map.of(), Path.of(""));

    private static final List<String> KEYS =
            List.of("accessKey", "secretKey", "token", "password", "tls", "trustCertPath", "certPath", "keyPath");

    /** Lines of {@code KEY=VALUE}. No value is repeated in an error. */
    public static Credentials read(String name) {
        TextFile file = TextFile.read(name);
        List<String> lines = file.text().lines().toList();
        Map<String, String> values = new HashMap<>();
        for (int i = 0; i < lines.size(); i++) {
            String[] pair = lines.get(i).strip().split("\\s*=\\s*", 2);
            if (pair.length == 2 && KEYS.contains(pair[0]) && !pair[1].isEmpty()) {
                String value = valueOf(file.decoded(pair[1], i + 1), file, i + 1);
                String before = values.put(pair[0], value);
                if (before != null && !before.equals(value)) {
                    throw file.fault("Line %s gives %s a second value. Keep one.".formatted(i + 1, pair[0]));
                }
            } else if (!lines.get(i).isBlank() && !pair[0].startsWith("#")) {
                throw file.fault("Line %s is not KEY=VALUE, with one of %s.".formatted(i + 1, String.join(", ", KEYS)));
            }
        }
        if (values.containsKey("accessKey") != values.containsKey("secretKey")
                || values.containsKey("certPath") != values.containsKey("keyPath")) {
            throw file.fault("accessKey goes with secretKey, and certPath with keyPath.");
        }
        if (!values.getOrDefault("tls", "true").matches("(?i)true|false")) {
            throw file.fault("tls is neither true nor false.");
        }
        return new Credentials(values, Path.of(name).toAbsolutePath().resolveSibling(""));
    }

    /** A secret may have a # in it, so one after a space is neither taken for a comment nor for a part of the value. */
    private static String valueOf(String typed, TextFile file, int line) {
        if (typed.matches("\".+\"")) {
            return typed.substring(1, typed.length() - 1);
        }
        if (typed.matches(".*\\s#.*")) {
            throw file.fault("Line %s has a # after its value. Give a comment its own line, or put the value in quotes."
                    .formatted(line));
        }
        return typed;
    }

    Credentials withToken(String token) {
        Map<String, String> more = new HashMap<>(values);
        more.put("token", token.strip());
        return new Credentials(more, directory);
    }

    boolean usesTls() {
        return Boolean.parseBoolean(values.get("tls"))
                || values.containsKey("trustCertPath")
                || values.containsKey("certPath");
    }

    /** The value of the HTTP header, if any. */
    Optional<String> authorization() {
        String token = values.get("token");
        if (token != null) {
            CommandFailure.checkUsage(token.matches("[!-~]+"), "The token has characters that no token has.");
            return Optional.of("Bearer " + token);
        }
        return Optional.ofNullable(values.get("accessKey"))
                .map(name -> (name + ":" + values.get("secretKey")).getBytes(UTF_8))
                .map(pair -> "Basic " + Base64.getEncoder().encodeToString(pair));
    }

    public Security toSecurity() {
        String accessKey = values.get("accessKey");
        return new Security(
                accessKey == null ? null : new Security.Keys(accessKey, values.getOrDefault("secretKey", "")),
                usesTls() ? pem() : null);
    }

    Pem pem() {
        try {
            Pem pem = values.containsKey("trustCertPath") ? Pem.NONE.trusting(path("trustCertPath")) : Pem.NONE;
            return values.containsKey("certPath") ? pem.showing(path("certPath"), path("keyPath")) : pem;
        } catch (IOException e) {
            throw new CommandFailure(Exit.USAGE, String.valueOf(e.getMessage()));
        }
    }

    ClientOptions applyTo(ClientOptions plain) {
        ClientOptions options = usesTls() ? plain.tls() : plain;
        if (values.containsKey("trustCertPath")) {
            options = options.tlsTrusting(path("trustCertPath"));
        }
        if (values.containsKey("certPath")) {
            options = options.tlsCertificate(path("certPath"), path("keyPath"));
        }
        String accessKey = values.get("accessKey");
        return accessKey == null ? options : options.credentials(accessKey, values.getOrDefault("secretKey", ""));
    }

    @Override
    public String toString() {
        return "credentials with " + values.keySet();
    }

    private Path path(String key) {
        return directory.resolve(values.getOrDefault(key, ""));
    }
}
