package io.sluice.admin.body;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLFactory;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLParser;
import io.sluice.config.FileText;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import io.sluice.model.Text;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.MarkedYAMLException;

/** YAML, for what people read and keep in files. */
public final class Yaml {
    /** Strings keep their quotes: without them, a topic called 1e3 or no would be read back as something else. */
    private static final YAMLMapper MAPPER = YAMLMapper.builder()
            .disable(YAMLGenerator.Feature.WRITE_DOC_START_MARKER, YAMLGenerator.Feature.SPLIT_LINES)
            .enable(YAMLGenerator.Feature.INDENT_ARRAYS_WITH_INDICATOR)
            .build();

    private static final int MAX_DEPTH = 16;
    private static final Pattern JSON_NUMBER = Pattern.compile("-?(0|[1-9][0-9]*)(\\.[0-9]+)?([eE][-+]?[0-9]+)?");
    private static final String STANDARD_TAGS = "tag:yaml.org,2002:";

    private Yaml() {}

    /**
     * One document, which may also be JSON. Only what JSON calls a number is one. Others, such as {@code 010} and
     * {@code 1_0}, differ between versions of YAML, and stay text. Throws {@code INVALID_REQUEST}, with the line.
     */
    public static JsonNode read(String text) {
        return read(text, true);
    }

    /** The same, with every value but null as the text that was typed. */
    public static JsonNode readAsText(String text) {
        return read(text, false);
    }

    private static JsonNode read(String text, boolean typed) {
        // JSON may be indented with tabs, which YAML forbids.
        JsonFactory format = text.stripLeading().startsWith("{") ? new JsonFactory() : yaml();
        format.setStreamReadConstraints(
                StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build());
        try (JsonParser parser =
                format.enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION).createParser(text)) {
            JsonNode tree = parser.nextToken() == null ? MissingNode.getInstance() : tree(parser, typed);
            if (parser.nextToken() != null) {
                throw new JsonParseException(parser, "there is more than one document");
            }
            return tree;
        } catch (StreamConstraintsException e) {
            throw ErrorCode.INVALID_REQUEST.exception("It is past a limit: " + StrictJson.describe(e) + ".", e);
        } catch (JsonProcessingException e) {
            throw malformed(e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static String write(JsonNode tree) {
        try {
            return MAPPER.writeValueAsString(tree);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static YAMLFactory yaml() {
        LoaderOptions options = new LoaderOptions();
        options.setCodePointLimit(Integer.MAX_VALUE);
        return YAMLFactory.builder()
                .loaderOptions(options)
                .enable(YAMLParser.Feature.PARSE_BOOLEAN_LIKE_WORDS_AS_STRINGS, YAMLParser.Feature.EMPTY_STRING_AS_NULL)
                .build();
    }

    private static SluiceException malformed(JsonProcessingException failure) {
        String reason = failure.getOriginalMessage().split("\n| \\(", 2)[0];
        long line = failure.getLocation() == null ? 0 : failure.getLocation().getLineNr();
        if (failure.getCause() instanceof MarkedYAMLException marked) {
            reason = marked.getProblem();
            line = marked.getProblemMark().getLine() + 1L;
        }
        return ErrorCode.INVALID_REQUEST.exception(
                "It cannot be read%s: %s.".formatted(line > 0 ? " at line " + line : "", Text.escape(reason)), failure);
    }

    private static JsonNode tree(JsonParser parser, boolean typed) throws IOException {
        checkToken(parser);
        JsonToken token = parser.currentToken();
        if (token == JsonToken.START_OBJECT) {
            ObjectNode object = MAPPER.createObjectNode();
            while (parser.nextToken() == JsonToken.FIELD_NAME) {
                checkToken(parser);
                String name = parser.getText();
                parser.nextToken();
                object.set(name, tree(parser, typed));
            }
            return object;
        }
        if (token == JsonToken.START_ARRAY) {
            ArrayNode array = MAPPER.createArrayNode();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                array.add(tree(parser, typed));
            }
            return array;
        }
        if (token == JsonToken.VALUE_NULL) {
            return NullNode.getInstance();
        }
        String text = parser.getText();
        if (typed && token.isBoolean()) {
            return BooleanNode.valueOf(token == JsonToken.VALUE_TRUE);
        }
        boolean isNumber =
                typed && token.isNumeric() && JSON_NUMBER.matcher(text).matches();
        return isNumber ? MAPPER.readTree(parser) : TextNode.valueOf(text);
    }

    /** Jackson would take an alias for its anchor's name, and drop a tag, which may be the first word of a value. */
    private static void checkToken(JsonParser parser) throws IOException {
        if (parser instanceof YAMLParser yaml && yaml.isCurrentAlias()) {
            throw new JsonParseException(parser, "aliases are not supported, so write the value out");
        }
        Object tag = parser.getTypeId();
        if (parser.currentToken() == JsonToken.VALUE_EMBEDDED_OBJECT
                || (tag != null && !tag.toString().startsWith(STANDARD_TAGS))) {
            throw new JsonParseException(parser, "tags are not supported, so put a value that begins with ! in quotes");
        }
        if (FileText.isUndecoded(parser.getText())) {
            throw ErrorCode.INVALID_REQUEST.exception(
                    "Line " + parser.currentTokenLocation().getLineNr() + " " + FileText.UNDECODED);
        }
    }
}
