package io.sluice.broker.webhook;

import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.RequestOptions;
import java.net.URI;

/** How a node posts JSON to a URL that an allow list has let through. */
public final class Posts {
    private static final int CONNECT_WITHIN_MS = 5000;

    private Posts() {}

    public static RequestOptions to(String url) {
        URI target = URI.create(url); // parsed as the allow list did, and not again by Vert.x
        boolean secure = target.getScheme().equalsIgnoreCase("https");
        return new RequestOptions()
                .setMethod(HttpMethod.POST)
                .setSsl(secure)
                .setHost(target.getHost().replaceAll("[\\[\\]]", ""))
                .setPort(target.getPort() >= 0 ? target.getPort() : secure ? 443 : 80)
                .setURI((target.getRawPath().isEmpty() ? "/" : target.getRawPath())
                        + (target.getRawQuery() == null ? "" : "?" + target.getRawQuery()))
                .setFollowRedirects(false)
                .setConnectTimeout(CONNECT_WITHIN_MS)
                .putHeader(HttpHeaders.CONTENT_TYPE, "application/json");
    }
}
