package io.sluice.wire;

import org.jspecify.annotations.Nullable;

/** The programming language that a frame's sender reports. The order gives the numbers in a binary header. */
public enum Language {
    JAVA,
    CPP,
    DOTNET,
    PYTHON,
    DELPHI,
    ERLANG,
    RUBY,
    OTHER,
    HTTP,
    GO,
    PHP,
    OMS,
    RUST,
    NODE_JS;

    private static final Language[] ALL = values();

    @SuppressWarnings("EnumOrdinal") // the order is the wire format
    public int number() {
        return ordinal();
    }

    public static Language numbered(int number) {
        return number >= 0 && number < ALL.length ? ALL[number] : OTHER;
    }

    public static Language named(@Nullable String name) {
        for (Language language : ALL) {
            if (language.name().equals(name)) {
                return language;
            }
        }
        return OTHER;
    }
}
