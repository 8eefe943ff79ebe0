package io.sluice.admin.http;

import io.sluice.admin.body.BadField;
import io.sluice.model.Text;
import io.sluice.ops.common.Paging;
import io.vertx.core.MultiMap;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A request's query parameters. One that is misspelt or repeated is refused, not ignored. */
public record Query(MultiMap given) {
    void check(List<Parameter<?>> parameters) {
        List<String> known = parameters.stream().map(Parameter::name).toList();
        for (String name : given.names()) {
            if (!known.contains(name)) {
                String hint = known.isEmpty() ? "There are none." : "They are " + String.join(", ", known) + ".";
                throw new BadField(name, Text.quote(name) + " is not one of this request's parameters. " + hint);
            }
            if (given.getAll(name).size() > 1) {
                throw new BadField(name, Text.quote(name) + " is given more than once.");
            }
        }
        for (Parameter<?> parameter : parameters) {
            if (find(parameter) == null && parameter.isRequired()) {
                throw new BadField(parameter.name(), "'" + parameter.name() + "' is missing.");
            }
        }
    }

    public <T> @Nullable T find(Parameter<T> parameter) {
        String text = given.contains(parameter.name()) ? given.get(parameter.name()) : parameter.fallback();
        return text == null ? null : parameter.parser().apply(text);
    }

    /** Of one that is required, or has a fallback. */
    public <T> T get(Parameter<T> parameter) {
        return Objects.requireNonNull(find(parameter));
    }

    public int limit() {
        return get(Parameter.LIMIT).intValue();
    }

    public Paging paging() {
        return new Paging(find(Parameter.CURSOR), limit(), find(Parameter.SEARCH));
    }
}
