package io.sluice.protocol.remoting.admin;

import io.sluice.catalog.KeyValue;
import io.sluice.catalog.command.PutKeyValue;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.model.Text;
import io.sluice.protocol.remoting.codec.Header;
import io.sluice.protocol.remoting.codec.Responses;
import io.sluice.wire.frame.Connection;
import io.sluice.wire.frame.Fields;
import io.sluice.wire.frame.Frame;
import io.vertx.core.Context;
import io.vertx.core.Future;
import java.util.Collection;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The name servers' keys and values. They are in the catalog, so all name servers have the same. */
record KeyValueHandler(Connection connection, CatalogStore catalog, Context context) {
    private record Table(Map<String, String> table) {}

    Future<Frame> put(Header header, Frame head) {
        return change(header, header.text("value"), head);
    }

    Future<Frame> delete(Header header, Frame head) {
        // Its rights were checked against this copy of the catalog, which may lack a key that the leader's has.
        return find(header) == null ? Future.succeededFuture(Responses.success(head)) : change(header, null, head);
    }

    Future<Frame> get(Header header, Frame head) {
        String value = find(header);
        return Future.succeededFuture(
                value == null
                        ? head.response(
                                Responses.NOT_FOUND,
                                "There is no key " + Text.quote(header.text("key")) + " in that namespace.")
                        : Responses.success(head, new Fields().put("value", value)));
    }

    Future<Frame> list(Header header, Frame head) {
        String namespace = header.text("namespace");
        Collection<KeyValue> all = catalog.current().governance().keyValues().values();
        return Bodies.answer(
                head,
                context,
                () -> new Table(all.stream()
                        .filter(each -> each.namespace().equals(namespace))
                        .collect(Collectors.toMap(KeyValue::key, KeyValue::value))));
    }

    private @Nullable String find(Header header) {
        return catalog.current().governance().findValue(header.text("namespace"), header.text("key"));
    }

    private Future<Frame> change(Header header, @Nullable String value, Frame head) {
        return catalog.submit(
                        new PutKeyValue(header.text("namespace"), header.text("key"), value, Tool.causedBy(connection)),
                        context)
                .map(Responses.success(head));
    }
}
