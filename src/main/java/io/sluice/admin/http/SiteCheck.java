package io.sluice.admin.http;

import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.util.NetUtil;
import io.sluice.model.ErrorCode;
import io.sluice.model.Text;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;
import java.util.Locale;
import java.util.Set;

/**
 * Keeps other sites' pages from using an operator's browser against this node, with or without a login.
 *
 * @param hosts the names, in lower case, that this node goes by
 */
public record SiteCheck(Set<String> hosts) {
    /** Throws to refuse the request. */
    void check(HttpServerRequest request) {
        HostAndPort authority = request.authority();
        if (authority != null && !isOurs(authority.host())) {
            throw new HttpRefusal(
                    HttpResponseStatus.MISDIRECTED_REQUEST,
                    ErrorCode.DENIED,
                    "This node does not go by the name %s. Add it to adminAllowedHosts."
                            .formatted(Text.quote(authority.host())));
        }
        if (isFromAnotherSite(request)) {
            throw ErrorCode.DENIED.exception("Requests from other sites' pages are refused.");
        }
    }

    /** A page can have its own name resolve to this node. It cannot do that with an address. */
    private boolean isOurs(String host) {
        return NetUtil.isValidIpV4Address(host)
                || NetUtil.isValidIpV6Address(host)
                || hosts.contains(host.toLowerCase(Locale.ROOT));
    }

    /** Browsers send {@code Sec-Fetch-Site} only over HTTPS and to loopback, and {@code Origin} with every change. */
    private static boolean isFromAnotherSite(HttpServerRequest request) {
        String site = request.getHeader("Sec-Fetch-Site");
        if (site != null) {
            boolean followsLink =
                    request.method().equals(HttpMethod.GET) && "document".equals(request.getHeader("Sec-Fetch-Dest"));
            return !site.equals("same-origin") && !site.equals("none") && !followsLink;
        }
        String origin = request.getHeader(HttpHeaders.ORIGIN);
        return origin != null
                && !origin.replaceFirst("^https?://", "").equalsIgnoreCase(request.getHeader(HttpHeaders.HOST));
    }
}
