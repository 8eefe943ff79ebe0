package io.sluice.config;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The URLs that a broker may call: those with an entry's scheme, host and port, at or below its path. */
public record UrlAllowList(List<URI> entries) {
    public static final UrlAllowList NONE = new UrlAllowList(List.of());

    private static final int MAX_ENTRIES = 256;

    /** A server could read any of these as a step out of the allowed path. */
    private static final Pattern CLIMBS = Pattern.compile("(?i)(^|/)\\.\\.?(/|;|$)|%2e|%2f|%5c|%25");

    static UrlAllowList parse(String text) {
        List<URI> entries = Parsers.words(text).map(UrlAllowList::entry).toList();
        if (entries.size() > MAX_ENTRIES) {
            throw new IllegalArgumentException("There are more than " + MAX_ENTRIES + " URLs.");
        }
        return new UrlAllowList(entries);
    }

    /** As it may be shown. An entry's path can be a webhook's secret, or a group's whole URL. */
    public String withoutPaths() {
        return entries.stream()
                .map(entry -> entry.getScheme() + "://" + entry.getRawAuthority()
                        + (entry.getRawPath().length() > 1 ? "/..." : ""))
                .collect(Collectors.joining(","));
    }

    public boolean allows(String url) {
        URI wanted = plain(url);
        return wanted != null && entries.stream().anyMatch(entry -> covers(entry, wanted));
    }

    private static boolean covers(URI entry, URI wanted) {
        String directory = entry.getRawPath().endsWith("/") ? entry.getRawPath() : entry.getRawPath() + "/";
        return entry.getScheme().equalsIgnoreCase(wanted.getScheme())
                && entry.getHost().equalsIgnoreCase(wanted.getHost())
                && port(entry) == port(wanted)
                && (wanted.getRawPath() + "/").startsWith(directory);
    }

    /** The entry is not repeated, because it may hold a password. */
    private static URI entry(String text) {
        URI entry = plain(text);
        if (entry == null || entry.getRawQuery() != null) {
            throw new IllegalArgumentException(
                    "Each entry must be like http://HOST:PORT/PATH, with no user, query, wildcard or '..'.");
        }
        return entry;
    }

    private static @Nullable URI plain(String text) {
        try {
            URI url = new URI(text);
            boolean plain = String.valueOf(url.getScheme()).matches("(?i)https?")
                    && url.getHost() != null
                    && url.getRawUserInfo() == null
                    && url.getRawFragment() == null
                    && !CLIMBS.matcher(url.getRawPath()).find();
            return plain ? url : null;
        } catch (URISyntaxException e) {
            return null;
        }
    }

    private static int port(URI url) {
        return url.getPort() >= 0 ? url.getPort() : url.getScheme().equalsIgnoreCase("https") ? 443 : 80;
    }
}
