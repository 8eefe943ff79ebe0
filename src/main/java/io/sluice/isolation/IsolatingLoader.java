package io.sluice.isolation;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Enumeration;
import org.jspecify.annotations.Nullable;

/**
 * Sees one jar and the JDK. Of the application it sees only SLF4J and the types in one interface's source file.
 *
 * <p>Its parent is still the application's loader, because Log4j finds a logger's configuration through the parents.
 */
final class IsolatingLoader extends URLClassLoader {
    static {
        registerAsParallelCapable();
    }

    private final String contract;

    IsolatingLoader(URL jar, Class<?> contract) {
        super("sluice", new URL[] {jar}, contract.getClassLoader());
        this.contract = contract.getNestHost().getName();
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (name.startsWith("org.slf4j.") || name.equals(contract) || name.startsWith(contract + "$")) {
            return getParent().loadClass(name);
        }
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) {
                return loaded;
            }
            try {
                return findClass(name);
            } catch (ClassNotFoundException notInJar) {
                return getPlatformClassLoader().loadClass(name);
            }
        }
    }

    @Override
    public @Nullable URL getResource(String name) {
        URL own = findResource(name);
        return own != null ? own : getPlatformClassLoader().getResource(name);
    }

    /** The application's service files name classes that are not visible here. */
    @Override
    public Enumeration<URL> getResources(String name) throws IOException {
        return findResources(name);
    }
}
