package io.sluice.isolation;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import org.slf4j.LoggerFactory;

/** Loads the implementation of an interface from a jar that an artifact holds in {@code META-INF/sluice}. */
public final class NestedJar {
    private NestedJar() {}

    /**
     * Creates the class named {@code implementation}. It comes from the nested jar if the class path has one with this
     * name, and otherwise from the class path itself. Each call makes a new class loader, so keep the result.
     *
     * @throws UncheckedIOException if the jar cannot be copied to the temporary directory
     */
    public static <T> T instantiate(Class<T> contract, String jarName, String implementation) {
        ClassLoader loader = contract.getClassLoader();
        URL nested = loader.getResource("META-INF/sluice/" + jarName);
        try {
            if (nested != null) {
                loader = new IsolatingLoader(extract(nested).toUri().toURL(), contract);
            }
            return Class.forName(implementation, true, loader)
                    .asSubclass(contract)
                    .getConstructor()
                    .newInstance();
        } catch (IOException e) {
            throw new UncheckedIOException(
                    "Sluice cannot copy %s to the temporary directory %s: %s"
                            .formatted(jarName, System.getProperty("java.io.tmpdir"), e),
                    e);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(implementation + " cannot be created", e);
        }
    }

    /** The JDK cannot load classes from a jar inside a jar. */
    private static Path extract(URL nested) throws IOException {
        Path copy = Files.createTempFile("sluice-", ".jar");
        copy.toFile().deleteOnExit();
        // Files.copy would replace the file, and so lose the permissions that keep other users out.
        try (InputStream in = nested.openStream();
                OutputStream out = Files.newOutputStream(copy)) {
            in.transferTo(out);
        }
        // This also starts the application's logging from its own class loader, where its configuration is.
        LoggerFactory.getLogger(NestedJar.class).debug("Copied {} to {}", nested, copy);
        return copy;
    }
}
