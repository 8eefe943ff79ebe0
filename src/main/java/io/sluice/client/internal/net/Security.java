package io.sluice.client.internal.net;

import io.sluice.wire.Body;
import io.sluice.wire.call.Authenticate;
import io.sluice.wire.call.Call;
import io.sluice.wire.call.Challenge;
import io.sluice.wire.call.RecordBody;
import io.sluice.wire.crypto.Pem;
import io.vertx.core.Future;
import io.vertx.core.net.NetClientOptions;
import org.jspecify.annotations.Nullable;

/**
 * How a client secures its connections.
 *
 * @param tls null for none
 */
public record Security(@Nullable Keys keys, @Nullable Pem tls) {
    public static final Security NONE = new Security(null, null);

    /** The client's credentials. */
    public record Keys(String accessKey, String secretKey) {
        @Override
        public String toString() {
            return accessKey;
        }
    }

    NetClientOptions applyTo(NetClientOptions options) {
        if (tls != null) {
            tls.applyTo(options.setSsl(true)
                    .setHostnameVerificationAlgorithm("HTTPS")
                    .getSslOptions());
        }
        return options;
    }

    /** Authenticates the link, and closes it if that fails. */
    Future<Link> introduce(Link link) {
        Keys own = keys;
        if (own == null) {
            return Future.succeededFuture(link);
        }
        return link.call(Call.CHALLENGE, Body.EMPTY, RecordBody.reader(Challenge.class))
                .compose(challenge -> link.call(
                        Call.AUTHENTICATE, new Authenticate(own.accessKey(), challenge.proofWith(own.secretKey()))))
                .map(link)
                .onFailure(refusal -> link.close());
    }
}
