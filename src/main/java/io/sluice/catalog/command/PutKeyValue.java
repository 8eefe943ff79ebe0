package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.KeyValue;
import io.sluice.catalog.RequestContext;
import io.sluice.model.BadSetting;
import io.sluice.model.Limits;
import io.sluice.model.Text;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Sets a key of the name servers' key-value store. A null value deletes it. Repeating it changes nothing. */
public record PutKeyValue(
        String namespace, String key, @Nullable String value, RequestContext context) implements Command {
    static final int MAX_KEYS = 10_000;
    static final int MAX_NAME_LENGTH = 512;
    static final int MAX_VALUE_LENGTH = 8192;

    private static final Pattern ORDER_PART = Pattern.compile("[^:;\\s]+:([0-9]{1,6})");

    public PutKeyValue {
        BadSetting.checkLength("namespace", namespace, MAX_NAME_LENGTH);
        BadSetting.checkLength("key", key, MAX_NAME_LENGTH);
        BadSetting.checkLength("value", value, MAX_VALUE_LENGTH);
        if (namespace.isEmpty() || namespace.contains(" ")) {
            throw new BadSetting("namespace", "must be one word.");
        }
        if (value != null && namespace.equals(KeyValue.ORDER_NAMESPACE)) {
            checkOrder(value);
        }
    }

    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        String was = catalog.governance().findValue(namespace, key);
        if (Objects.equals(was, value)) {
            return new Transition.Unchanged();
        }
        // The audit entry leaves the value out, since nobody knows what applications keep there.
        String what = "the key %s in the namespace %s.".formatted(Text.quote(key), Text.quote(namespace));
        if (value == null) {
            draft.governance().keyValues.delete(KeyValue.idOf(namespace, key));
            return draft.finish(AuditEntry.Action.DELETE_KEY, Text.escape(key), "Deleted " + what);
        }
        if (was == null) {
            Records.checkRoom("keys", catalog.governance().keyValues().size(), MAX_KEYS);
        }
        draft.governance().keyValues.put(new KeyValue(namespace, key, value));
        return draft.finish(AuditEntry.Action.PUT_KEY, Text.escape(key), "Set " + what);
    }

    /** A producer that cannot parse it sends nothing to the topic, and it makes an object for each queue. */
    private static void checkOrder(String value) {
        for (String part : (value.endsWith(";") ? value.substring(0, value.length() - 1) : value).split(";", -1)) {
            Matcher parsed = ORDER_PART.matcher(part);
            if (!parsed.matches() || Integer.parseInt(parsed.group(1)) > Limits.MAX_QUEUES_PER_BROKER) {
                throw new BadSetting(
                        "value", "must name brokers and their numbers of queues, as in broker-a:4;broker-b:4.");
            }
        }
    }
}
