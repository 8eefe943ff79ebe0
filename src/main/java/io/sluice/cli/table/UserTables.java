package io.sluice.cli.table;

import io.sluice.catalog.common.AddressRange;
import io.sluice.cli.terminal.Output;
import io.sluice.cli.terminal.Table;
import io.sluice.ops.view.GrantView;
import io.sluice.ops.view.UserView;
import java.util.List;

/** Users, for people to read. */
public final class UserTables {
    private UserTables() {}

    public static void list(List<UserView> users, Output out) {
        Table table = new Table().row("NAME", "ROLE", "GRANTS", "TOKENS", "FROM");
        users.forEach(user -> table.row(
                user.name(), roleOf(user), user.grants().size(), user.tokens().size(), from(user.networks())));
        table.printTo(out);
    }

    public static void show(UserView user, Output out) {
        new Table()
                .row("Name", user.name())
                .row("Role", roleOf(user))
                .row("From", from(user.networks()))
                .row("Password", user.hasPassword() ? "set" : "none")
                .row("Version", user.version())
                .printTo(out);
        if (!user.grants().isEmpty()) {
            Table grants = new Table().row("EFFECT", "RIGHTS", "ON", "PATTERN", "FROM");
            user.grants().stream()
                    .map(GrantView::toGrant)
                    .forEach(grant -> grants.row(
                            grant.deny() ? "deny" : "allow",
                            grant.rights(),
                            grant.on(),
                            grant.pattern(),
                            from(grant.networks())));
            out.line("");
            grants.printTo(out);
        }
        if (!user.tokens().isEmpty()) {
            Table tokens = new Table().row("TOKEN", "EXPIRES", "LABEL");
            user.tokens().forEach(token -> tokens.row(token.id(), token.expiresAt(), token.label()));
            out.line("");
            tokens.printTo(out);
        }
    }

    /** As a file that {@code --credentials} takes. */
    public static void keys(UserView user, Output out) {
        out.line("accessKey=" + user.name());
        out.line("secretKey=" + user.secretKey());
    }

    private static String from(List<AddressRange> networks) {
        return networks.isEmpty() ? "anywhere" : Table.text(networks);
    }

    private static String roleOf(UserView user) {
        return Table.text(user.role()) + (user.disabled() ? " (disabled)" : "");
    }
}
