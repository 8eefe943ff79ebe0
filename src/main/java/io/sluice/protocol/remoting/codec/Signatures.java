package io.sluice.protocol.remoting.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.security.Authenticator;
import io.sluice.security.SecurityContext;
import io.sluice.wire.crypto.Hmac;
import io.sluice.wire.frame.Fields;
import io.sluice.wire.frame.Frame;
import java.util.Base64;
import java.util.SortedMap;
import java.util.TreeMap;
import javax.crypto.Mac;

/** The signature that {@code AclClientRPCHook} puts on each request. */
public final class Signatures {
    private static final String ACCESS_KEY = "AccessKey";
    private static final String SIGNATURE = "Signature";

    /** Clients before 4.9.4 leave this field out of what they sign. */
    private static final String UNIQUE_KEY_QUERY = "_UNIQUE_KEY_QUERY";

    private static final int VERSION_4_9_4 = 401;

    private Signatures() {}

    /** Adds it to the request's fields. */
    public static void add(Frame request, String accessKey, String secretKey) {
        request.fields().put(ACCESS_KEY, accessKey).put(SIGNATURE, sign(request, secretKey));
    }

    /** Throws unless the request itself is signed, whatever came before it on its connection. */
    public static void identify(Frame request, SecurityContext security) {
        String accessKey = request.fields().find(ACCESS_KEY);
        String signature = request.fields().find(SIGNATURE);
        if (accessKey == null || signature == null) {
            throw security.unauthenticated();
        }
        security.identifyByKey(
                accessKey,
                key -> Hmac.areEqual(sign(request, key), signature),
                "The signature of " + Authenticator.quoteClaimed(accessKey));
    }

    /** The other fields' values in the order of their names, and then the body. */
    private static String sign(Frame request, String secretKey) {
        Fields fields = request.fields();
        SortedMap<String, String> signed = new TreeMap<>();
        for (int i = 0; i < fields.size(); i++) {
            signed.putIfAbsent(fields.name(i), fields.value(i)); // the first is the one that handlers read
        }
        signed.remove(SIGNATURE);
        if (request.version() < VERSION_4_9_4) {
            signed.remove(UNIQUE_KEY_QUERY);
        }
        Mac mac = Hmac.sha1(secretKey);
        signed.values().forEach(value -> mac.update(value.getBytes(UTF_8)));
        mac.update(request.body().nioBuffer());
        return Base64.getEncoder().encodeToString(mac.doFinal());
    }
}
