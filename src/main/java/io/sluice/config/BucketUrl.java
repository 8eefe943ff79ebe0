package io.sluice.config;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A place in S3.
 *
 * @param prefix of its keys: empty, or with a slash at its end
 */
public record BucketUrl(String bucket, String prefix) {
    /** An S3 key has up to 1,024 bytes, and an object's own name takes under 100. */
    private static final Pattern FORM =
            Pattern.compile("(?i:s3)://([a-z0-9][a-z0-9.-]{1,61}[a-z0-9])((?:/[\\w.=-]+){0,32})/?");

    private static final int MAX_LENGTH = 512;

    /** A refusal does not repeat the text, in which someone may have put a key. */
    static BucketUrl parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (text.length() > MAX_LENGTH || !parts.matches() || (parts.group(2) + "/").matches(".*/\\.\\.?/.*")) {
            throw new IllegalArgumentException(
                    "It must be s3://BUCKET or s3://BUCKET/PREFIX, with a bucket's name in lower case, "
                            + "and a prefix of letters, digits, '/', '.', '_', '=' and '-'.");
        }
        return new BucketUrl(
                parts.group(1), parts.group(2).isEmpty() ? "" : parts.group(2).substring(1) + "/");
    }

    static String parseKey(String text) {
        if (!text.matches("\\p{Graph}{1,1024}") || text.contains("${")) {
            throw new IllegalArgumentException(
                    "It must be the key itself, in ASCII and without spaces. A placeholder is not replaced.");
        }
        return text;
    }

    static URI parseEndpoint(String text) {
        String advice = "It must be an http or https URL, such as http://127.0.0.1:9000, with no user or query.";
        try {
            URI url = new URI(text);
            if (("http".equals(url.getScheme()) || "https".equals(url.getScheme()))
                    && url.getHost() != null
                    && url.getRawUserInfo() == null
                    && url.getRawQuery() == null
                    && url.getRawFragment() == null) {
                return url;
            }
            throw new IllegalArgumentException(advice);
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException(advice, e);
        }
    }

    @Override
    public String toString() {
        return "s3://" + bucket + "/" + prefix;
    }
}
