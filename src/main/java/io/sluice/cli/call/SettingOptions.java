package io.sluice.cli.call;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sluice.admin.body.Json;
import io.sluice.catalog.GroupSettings;
import io.sluice.catalog.common.Patch;
import io.sluice.catalog.common.Profile;
import io.sluice.catalog.common.TopicSettings;
import io.sluice.cli.terminal.CommandFailure;
import io.sluice.cli.terminal.Converter;
import io.sluice.cli.terminal.Exit;
import io.sluice.config.Units;
import io.sluice.model.Descriptor;
import io.sluice.model.Descriptors;
import io.sluice.model.Domain;
import io.sluice.model.SubscriptionSettings;
import io.sluice.model.Text;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Spec;

/** An option for each setting of a record, and {@code --clear}. A list replaces the old one, and '' empties it. */
public abstract sealed class SettingOptions<R extends Record> {
    public static final class OfTopic extends SettingOptions<TopicSettings> {
        public OfTopic() {
            super(TopicSettings.class);
        }
    }

    public static final class OfRequest extends SettingOptions<Profile> {
        public OfRequest() {
            super(Profile.class);
        }
    }

    public static final class OfGroup extends SettingOptions<GroupSettings> {
        public OfGroup() {
            super(GroupSettings.class);
        }
    }

    public static final class OfSubscription extends SettingOptions<SubscriptionSettings> {
        public OfSubscription() {
            super(SubscriptionSettings.class);
        }
    }

    private static final Pattern CAPITAL = Pattern.compile("[A-Z]");

    private final Class<R> type;
    private final Map<Descriptor<?>, OptionSpec> options = new LinkedHashMap<>();
    private final OptionSpec clear = list(OptionSpec.builder("--" + Patch.CLEAR), "SETTING")
            .description("Unset these settings.")
            .build();

    private SettingOptions(Class<R> type) {
        this.type = type;
        Descriptors.of(type).all().forEach(setting -> options.put(setting, optionFor(setting)));
    }

    @Spec
    final void addTo(CommandSpec mixin) {
        options.values().forEach(mixin::addOption);
        mixin.addOption(clear);
    }

    public Patch<R> toPatch() {
        ObjectNode fields = JsonNodeFactory.instance.objectNode();
        options.forEach((setting, option) -> {
            if (option.getValue() != null) {
                fields.set(setting.name(), Json.tree(valueOf(setting, option)));
            }
        });
        entriesOf(clear).stream().map(this::settingNamed).forEach(fields.putArray(Patch.CLEAR)::add);
        return Json.bindPatch(fields, type);
    }

    private static Map<String, String> pairs(List<String> entries) {
        Map<String, String> map = new TreeMap<>();
        for (String pair : entries) {
            String[] parts = pair.split("=", 2);
            CommandFailure.checkUsage(parts.length == 2, "The label " + Text.quote(pair) + " is not KEY=VALUE.");
            map.put(parts[0], parts[1]);
        }
        return map;
    }

    /** {@code maxBackoffMs} is {@code --max-backoff}. */
    private OptionSpec optionFor(Descriptor<?> setting) {
        String own = CAPITAL.matcher(setting.name().replaceFirst("Ms$", ""))
                .replaceAll(capital -> "-" + capital.group().toLowerCase(Locale.ROOT));
        OptionSpec.Builder option = OptionSpec.builder(Stream.of(setting.alias(), own)
                        .filter(Objects::nonNull)
                        .map(name -> "--" + name)
                        .toArray(String[]::new))
                .description(setting.help());
        Class<?> value = Descriptors.of(type).componentOf(setting.name()).getType();
        return (switch (setting.domain().kind()) {
                    case TEXT -> option.type(String.class).paramLabel("TEXT");
                    case NUMBER ->
                        option.type(value == Long.class || value == long.class ? Long.class : Integer.class)
                                .paramLabel("N");
                    case DURATION -> option.type(Duration.class).paramLabel("TIME");
                    case RETENTION ->
                        option.type(Long.class)
                                .paramLabel("TIME")
                                .converters(new Converter<>(SettingOptions::retentionMs));
                    case SIZE ->
                        option.type(Long.class).paramLabel("SIZE").converters(new Converter<>(Units::parseBytes));
                    case FLAG -> option.type(Boolean.class).arity("1").paramLabel("true|false");
                    case CHOICE ->
                        option.type(value)
                                .paramLabel("CHOICE")
                                .description(setting.help() + " One of " + String.join(", ", Json.names(value)) + ".");
                    case LIST -> list(option, "ENTRY");
                    case DURATIONS -> list(option, "TIME");
                    case PAIRS -> list(option, "KEY=VALUE");
                })
                .build();
    }

    /** Entries are text, since picocli would take '' for a malformed one of any other type. */
    private static OptionSpec.Builder list(OptionSpec.Builder option, String label) {
        return option.type(List.class)
                .auxiliaryTypes(String.class)
                .splitRegex(",")
                .paramLabel(label);
    }

    private static Object valueOf(Descriptor<?> setting, OptionSpec option) {
        return switch (setting.domain().kind()) {
            case TEXT, NUMBER, RETENTION, SIZE, FLAG, CHOICE -> option.getValue();
            case DURATION -> option.<Duration>getValue().toMillis();
            case LIST -> entriesOf(option);
            case DURATIONS ->
                entriesOf(option).stream().map(text -> millis(option, text)).toList();
            case PAIRS -> pairs(entriesOf(option));
        };
    }

    private static List<String> entriesOf(OptionSpec option) {
        List<String> given = Objects.requireNonNullElse(option.getValue(), List.of());
        return given.stream()
                .map(String::strip)
                .filter(entry -> !entry.isEmpty())
                .toList();
    }

    private static long retentionMs(String text) {
        return text.strip().equalsIgnoreCase("unlimited")
                ? Domain.UNLIMITED
                : Units.parseDuration(text).toMillis();
    }

    private static long millis(OptionSpec option, String text) {
        try {
            return Units.parseDuration(text).toMillis();
        } catch (IllegalArgumentException e) {
            throw new CommandFailure(Exit.USAGE, option.longestName() + ": " + e.getMessage());
        }
    }

    /** By the name of its option. Any other name is taken for the API's. */
    private String settingNamed(String name) {
        return options.entrySet().stream()
                .filter(each -> Arrays.asList(each.getValue().names()).contains("--" + name))
                .map(each -> each.getKey().name())
                .findAny()
                .orElse(name);
    }
}
