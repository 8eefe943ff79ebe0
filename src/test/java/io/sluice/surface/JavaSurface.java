package io.sluice.surface;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The Java API that the manual shows: the public types of {@code client} and {@code node}, the types of {@code model}
 * that those take, return or throw, and of all of them the members that the manual's code or the examples name.
 */
final class JavaSurface {
    /** Pages about how Sluice is built, whose code is not for users. */
    private static final Set<String> NOT_FOR_USERS =
            Set.of("architecture.md", "limits.md", "performance.md", "storage-format.md");

    private static final Pattern CODE = Pattern.compile("```java.*?```|`[^`\\n]+`", Pattern.DOTALL);
    private static final Pattern MODEL_TYPE = Pattern.compile("\\bmodel\\.[\\w$]+");

    private JavaSurface() {}

    static Stream<String> lines() throws IOException {
        String code = codeInTheManual();
        Map<String, Class<?>> types = new ClassFileImporter()
                        .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
                        .withImportOption(place -> !place.contains("/internal/"))
                        .importPackages("io.sluice.client", "io.sluice.model", "io.sluice.node")
                        .stream()
                        .map(JavaClass::reflect)
                        .filter(JavaSurface::isVisible)
                        .collect(Collectors.toMap(type -> type.getName().replace("io.sluice.", ""), type -> type));
        Deque<String> toDescribe = types.keySet().stream()
                .filter(name -> !name.startsWith("model."))
                .collect(Collectors.toCollection(ArrayDeque::new));
        // Failures are unchecked, so no signature has them.
        toDescribe.add("model.SendFailure");

        List<String> lines = new ArrayList<>();
        while (!toDescribe.isEmpty()) {
            String name = toDescribe.remove();
            Class<?> type = types.remove(name);
            for (String line :
                    type == null ? List.<String>of() : describe(type, code).toList()) {
                lines.add(name + ": " + line);
                MODEL_TYPE.matcher(line).results().forEach(used -> toDescribe.add(used.group()));
            }
        }
        return lines.stream();
    }

    private static String codeInTheManual() throws IOException {
        StringBuilder code = new StringBuilder();
        try (Stream<Path> pages = Files.list(Path.of("docs"));
                Stream<Path> examples = Files.list(Path.of("examples"))) {
            for (Path file : Stream.of(Stream.of(Path.of("README.md")), pages, examples)
                    .flatMap(all -> all)
                    .toList()) {
                String name = file.getFileName().toString();
                if (name.endsWith(".java")) {
                    // The words of a package's name are not members.
                    code.append(Files.readString(file).replaceAll("(?m)^import .*", ""));
                } else if (name.endsWith(".md") && !NOT_FOR_USERS.contains(name)) {
                    CODE.matcher(Files.readString(file)).results().forEach(span -> code.append(span.group()));
                }
            }
        }
        return code.toString();
    }

    /** A model's factories have common names, such as {@code of}, so the manual must show a call of their own. */
    private static boolean isShown(Member member, String code) {
        Class<?> type = member.getDeclaringClass();
        boolean isModelFactory = member instanceof Method
                && Modifier.isStatic(member.getModifiers())
                && type.getPackageName().endsWith(".model");
        String before = isModelFactory ? "(`|" + type.getSimpleName() + "\\.)" : "\\b";
        // Users implement the methods of an interface, if only with a lambda.
        return Modifier.isAbstract(member.getModifiers())
                || Pattern.compile(before + member.getName() + (isModelFactory ? "\\(" : "\\b"))
                        .matcher(code)
                        .find();
    }

    private static boolean isVisible(Class<?> type) {
        return type == null || (Modifier.isPublic(type.getModifiers()) && isVisible(type.getEnclosingClass()));
    }

    private static Stream<String> describe(Class<?> type, String code) {
        Stream<String> supertypes = Stream.concat(
                        Stream.of(type.getGenericSuperclass()), Stream.of(type.getGenericInterfaces()))
                .filter(Objects::nonNull)
                .filter(parent -> parent != Object.class)
                .map(parent -> "is a " + parent.getTypeName());
        Stream<String> members = Stream.<Member[]>of(type.getDeclaredMethods(), type.getDeclaredFields())
                .flatMap(Stream::of)
                .filter(member -> isShown(member, code))
                .filter(member -> (member.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0)
                .filter(member -> !member.isSynthetic())
                .map(member -> signature(member).replace(type.getName() + ".", ""))
                .filter(line -> !line.matches(".* (toString\\(\\)|hashCode\\(\\)|equals\\(java.lang.Object\\))"));
        return Stream.of(Stream.of(type.toGenericString()), supertypes, members)
                .flatMap(lines -> lines)
                // Which of a type's modifiers are shown depends on the JDK.
                .map(line ->
                        line.replaceAll("\\b(public |synchronized |(non-)?sealed |java\\.lang\\.|io\\.sluice\\.)", ""));
    }

    private static String signature(Member member) {
        return member instanceof Method method ? method.toGenericString() : ((Field) member).toGenericString();
    }
}
