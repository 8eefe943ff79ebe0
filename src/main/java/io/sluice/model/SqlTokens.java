package io.sluice.model;

import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The words of a SQL filter, one at a time. */
final class SqlTokens {
    /** Possessive, so that no input makes the matcher go back, or deep. */
    private static final Pattern TOKEN = Pattern.compile("""
            (?<NAME> [a-zA-Z_$][\\w$]*+ )
            | (?<NUMBER> (?: \\d++ (?:\\.\\d*+)?+ | \\.\\d++ ) (?: [eE][+-]?+\\d++ )?+ [lL]?+ )
            | (?<TEXT> (?: '[^']*+' )++ )
            | (?<SYMBOL> <> | <= | >= | \\|\\| | [=<>(),+-] )
            """, Pattern.COMMENTS);

    private static final Pattern GAP = Pattern.compile("\\s++|--[^\\n\\r]*+|/\\*.*?\\*/", Pattern.DOTALL);

    private static final Set<String> KEYWORDS = Set.of(
            "NOT", "AND", "OR", "BETWEEN", "IN", "TRUE", "FALSE", "NULL", "IS", "CONTAINS", "STARTSWITH", "ENDSWITH");

    /** A keyword is a symbol. */
    enum Kind {
        NAME,
        NUMBER,
        TEXT,
        SYMBOL,
        END
    }

    /** {@code at} counts from 0. */
    record Token(Kind kind, String text, int at) {}

    private final String source;
    private Token next;
    private int takenTo;

    SqlTokens(String source) {
        this.source = source;
        this.next = read(0);
    }

    Token peek() {
        return next;
    }

    Token take() {
        Token taken = next;
        takenTo = taken.at() + taken.text().length();
        next = read(takenTo);
        return taken;
    }

    /** Takes the next if it is this symbol. */
    boolean skip(String symbol) {
        boolean found = next.kind() == Kind.SYMBOL && next.text().equals(symbol);
        if (found) {
            take();
        }
        return found;
    }

    void expect(String symbol) {
        if (!skip(symbol)) {
            throw expected(Text.quote(symbol));
        }
    }

    /** The source from there to the end of the last that was taken. */
    String since(int at) {
        return source.substring(at, takenTo);
    }

    SluiceException expected(String what) {
        String found = next.kind() == Kind.END ? "the end" : Text.quote(next.text());
        return fault(next.at(), "expected " + what + ", but found " + found);
    }

    SluiceException fault(int at, String what) {
        return ErrorCode.INVALID_REQUEST.exception(
                "The SQL filter %s is wrong at character %s: %s.".formatted(Text.quote(source), at + 1, what));
    }

    private Token read(int from) {
        int at = from;
        for (Matcher gap = GAP.matcher(source); gap.region(at, source.length()).lookingAt(); ) {
            at = gap.end();
        }
        if (at == source.length()) {
            return new Token(Kind.END, "", at);
        }
        Matcher token = TOKEN.matcher(source).region(at, source.length());
        if (!token.lookingAt()) {
            throw fault(at, whyNot(source.codePointAt(at)));
        }
        String upper = token.group().toUpperCase(Locale.ROOT);
        if (KEYWORDS.contains(upper)) {
            return new Token(Kind.SYMBOL, upper, at);
        }
        Kind kind = Stream.of(Kind.NAME, Kind.NUMBER, Kind.TEXT)
                .filter(each -> token.group(each.name()) != null)
                .findFirst()
                .orElse(Kind.SYMBOL);
        return new Token(kind, token.group(), at);
    }

    private static String whyNot(int character) {
        return switch (character) {
            case '\'' -> "this text has no closing quote";
            case '"' -> "text goes in single quotes";
            case '!' -> "write <> or NOT in place of '!'";
            default -> Text.quote(Character.toString(character)) + " has no meaning here";
        };
    }
}
