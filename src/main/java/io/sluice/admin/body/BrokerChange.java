package io.sluice.admin.body;

import io.sluice.catalog.Broker;
import io.sluice.model.Text;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Changes a broker. What is left out stays as it is. */
public record BrokerChange(
        @Nullable String kind,
        @Nullable String mode,
        @Nullable String reason) {
    public Broker.@Nullable Kind checkedKind() {
        return constant("kind", kind, Broker.Kind.values());
    }

    public Broker.@Nullable Mode checkedMode() {
        return constant("mode", mode, Broker.Mode.values());
    }

    private static <E extends Enum<E>> @Nullable E constant(String field, @Nullable String text, E[] constants) {
        List<String> names = Arrays.stream(constants).map(Json::name).toList();
        if (text != null && !names.contains(text)) {
            throw new BadField(
                    field,
                    "'%s' is %s. It must be one of %s.".formatted(field, Text.quote(text), String.join(", ", names)));
        }
        return text == null ? null : constants[names.indexOf(text)];
    }
}
