package io.sluice.config;

import java.util.List;
import java.util.function.BiConsumer;

/** Checks that the security settings are complete, and reports what they leave open. */
final class Protections {
    private Protections() {}

    static void check(Settings settings, SettingProblems findings) {
        checkTls(settings, findings);
        checkArchive(settings, findings);
        boolean guarded = settings.usable(Keys.ACL_ENABLE).orElse(false);
        boolean clusterIsOpen = settings.has(Keys.CLUSTER_MEMBERS) && !settings.has(Keys.CLUSTER_SECRET_FILE);
        if (guarded && clusterIsOpen) {
            findings.problem(
                    settings.source(Keys.ACL_ENABLE),
                    "aclEnable needs clusterSecretFile in a cluster, or the nodes' own ports would let anyone in.");
        }
        settings.usable(Keys.BIND_ADDRESS)
                .filter(host -> !guarded && !HostParser.isLoopback(host))
                .ifPresent(host -> reportOpenAccess(host, settings, findings));
    }

    private static void reportOpenAccess(String host, Settings settings, SettingProblems findings) {
        Source source = settings.source(Keys.BIND_ADDRESS);
        String danger = "whoever can reach " + host + " may read, send and delete everything.";
        if (settings.usable(Keys.ALLOW_OPEN_ACCESS).orElse(false)) {
            findings.warning(source, "NO ACCESS CONTROL: " + danger);
        } else {
            findings.problem(
                    source,
                    "Without access control, %s Set aclEnable=true%s, or allowOpenAccess=true to run open."
                            .formatted(danger, settings.has(Keys.CLUSTER_MEMBERS) ? " and clusterSecretFile" : ""));
        }
    }

    private static BiConsumer<Setting<?>, Setting<?>> needs(Settings settings, SettingProblems findings) {
        return (asker, needed) -> {
            if (settings.has(asker) && !settings.has(needed)) {
                findings.problem(settings.source(asker), asker + " needs " + needed + ".");
            }
        };
    }

    private static void checkArchive(Settings settings, SettingProblems findings) {
        BiConsumer<Setting<?>, Setting<?>> needs = needs(settings, findings);
        needs.accept(Keys.ARCHIVE_ACCESS_KEY, Keys.ARCHIVE_SECRET_KEY);
        needs.accept(Keys.ARCHIVE_SECRET_KEY, Keys.ARCHIVE_ACCESS_KEY);
        List.of(Keys.ARCHIVE_ENDPOINT, Keys.ARCHIVE_REGION, Keys.ARCHIVE_ACCESS_KEY)
                .forEach(key -> needs.accept(key, Keys.ARCHIVE_URL));
    }

    private static void checkTls(Settings settings, SettingProblems findings) {
        TlsMode mode = settings.usable(Keys.TLS_MODE).orElse(null);
        ClientCertificates asked = settings.usable(Keys.TLS_CLIENT_AUTH).orElse(ClientCertificates.NONE);
        BiConsumer<Setting<?>, Setting<?>> needs = needs(settings, findings);
        needs.accept(Keys.TLS_CERT_PATH, Keys.TLS_KEY_PATH);
        needs.accept(Keys.TLS_KEY_PATH, Keys.TLS_CERT_PATH);
        if (mode != null && mode != TlsMode.DISABLED) {
            needs.accept(Keys.TLS_MODE, Keys.TLS_CERT_PATH);
        }
        if (asked != ClientCertificates.NONE) {
            needs.accept(Keys.TLS_CLIENT_AUTH, Keys.TLS_CERT_PATH);
            needs.accept(Keys.TLS_CLIENT_AUTH, Keys.TLS_TRUST_CERT_PATH);
        } else if (settings.has(Keys.TLS_TRUST_CERT_PATH)) {
            findings.warning(
                    settings.source(Keys.TLS_TRUST_CERT_PATH),
                    Keys.TLS_TRUST_CERT_PATH + " does nothing while " + Keys.TLS_CLIENT_AUTH + " is none.");
        }
        if (asked == ClientCertificates.REQUIRE && mode != null && mode != TlsMode.ENFORCING) {
            findings.problem(
                    settings.source(Keys.TLS_MODE),
                    Keys.TLS_MODE
                            + " must be enforcing, or a client could leave out TLS, and with it its certificate.");
        }
    }
}
