package io.sluice.node.internal;

import io.sluice.catalog.RequestContext;
import io.sluice.catalog.access.Secret;
import io.sluice.catalog.access.User;
import io.sluice.catalog.command.Command;
import io.sluice.catalog.command.PutUser;
import io.sluice.catalog.command.UserEdit;
import io.sluice.catalog.journal.CatalogStore;
import io.sluice.config.Keys;
import io.sluice.config.Role;
import io.sluice.config.Settings;
import io.sluice.model.SluiceException;
import io.sluice.security.Guard;
import io.sluice.security.Passwords;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sets up access control, before any port for clients is open. */
final class AccessSetup {
    static final String CREDENTIALS_FILE = "admin.credentials";

    private static final Logger LOG = LoggerFactory.getLogger(AccessSetup.class);
    private static final String ADMIN = "admin";

    private AccessSetup() {}

    static Guard start(Settings settings, CatalogStore catalog, Path data, BooleanSupplier cancelled)
            throws IOException {
        boolean enforced = settings.get(Keys.ACL_ENABLE);
        if (enforced) {
            restrict(data, "rwx------"); // the catalog holds secret keys
            if (catalog.current().access().admins() == 0
                    && settings.get(Keys.ROLES).contains(Role.ADMIN)) {
                makeFirstAdmin(
                        catalog, data.resolve(CREDENTIALS_FILE), NodeOptions.requestContext(settings), cancelled);
            }
        } else if (!catalog.current().access().users().isEmpty()) {
            LOG.warn("The catalog has users, but without aclEnable=true this node lets everyone do everything.");
        }
        return new Guard(enforced, catalog);
    }

    /** The file comes first, so that no crash leaves an admin whose key nobody has. Of several nodes, one wins. */
    private static void makeFirstAdmin(
            CatalogStore catalog, Path file, RequestContext requestContext, BooleanSupplier cancelled)
            throws IOException {
        Secret key = Secret.random();
        String password = Secret.random().text().substring(0, 24);
        write(file, "accessKey=%s\nsecretKey=%s\npassword=%s\n".formatted(ADMIN, key.text(), password));
        UserEdit edit = new UserEdit(User.Role.ADMIN, null, null, key, Passwords.hash(password));
        Command create = new PutUser(ADMIN, PutUser.Mode.FIRST_ADMIN, edit, null, requestContext);
        SluiceException failure = Blocking.untilQuorum(() -> Blocking.submit(catalog, create), cancelled);
        if (failure != null) {
            throw new IOException("The first admin could not be created. " + failure.getMessage(), failure);
        }
        User admin = catalog.current().access().users().get(ADMIN);
        if (admin != null && admin.secretKey().equals(key)) {
            LOG.info("Created the user '{}'. Its key and password are in {}", ADMIN, file);
        } else {
            Files.delete(file);
        }
    }

    private static void write(Path file, String text) throws IOException {
        Files.deleteIfExists(file);
        restrict(Files.createFile(file), "rw-------");
        Files.writeString(file, text, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
    }

    private static void restrict(Path path, String permissions) throws IOException {
        try {
            Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(permissions));
        } catch (UnsupportedOperationException | FileSystemException e) {
            LOG.warn("{} holds secrets, and could not be closed to other users: {}", path, e.toString());
        }
    }
}
