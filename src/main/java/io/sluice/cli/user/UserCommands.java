package io.sluice.cli.user;

import io.sluice.admin.body.NewPassword;
import io.sluice.admin.body.NewToken;
import io.sluice.admin.body.NewUser;
import io.sluice.admin.body.UserChange;
import io.sluice.catalog.access.Grant;
import io.sluice.catalog.access.Right;
import io.sluice.catalog.access.User;
import io.sluice.catalog.common.AddressRange;
import io.sluice.cli.call.AdminClient;
import io.sluice.cli.call.AdminOptions;
import io.sluice.cli.call.ApiChange;
import io.sluice.cli.call.ChangeOptions;
import io.sluice.cli.call.ReasonOption;
import io.sluice.cli.table.UserTables;
import io.sluice.cli.terminal.CommandFailure;
import io.sluice.cli.terminal.Confirmation;
import io.sluice.cli.terminal.Exit;
import io.sluice.cli.terminal.TextFile;
import io.sluice.model.Text;
import io.sluice.ops.view.GrantView;
import io.sluice.ops.view.IssuedToken;
import io.sluice.ops.view.UserView;
import java.io.Console;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "user",
        subcommands = UserImport.class,
        description = "Manage users, their rights and their tokens.",
        footer = """

        RIGHTS are any of publish, consume, create and administer. Examples:
          sluice user create shop
          sluice user grant shop publish,create topic 'shop-*'
          sluice user grant shop consume group billing --from 10.0.0.0/8
          sluice user revoke shop group billing
          sluice user update shop --role viewer
          sluice user list
          sluice user show shop
          sluice user new-key shop
          sluice user password shop
          sluice user token shop --valid-for 30d --label deploys
          sluice user revoke-token shop 41
          sluice user delete shop\
        """)
public final class UserCommands {
    /** What both {@code create} and {@code update} take. */
    static final class Values {
        @Option(names = "--role", paramLabel = "ROLE", description = "member, viewer or admin.")
        User.@Nullable Role role;

        @Option(names = "--from", paramLabel = "NETWORK", split = ",", arity = "0..1", description = "Alone: anywhere.")
        @Nullable
        List<AddressRange> networks;
    }

    @Command(name = "list", description = "List the users.")
    void list(@Mixin AdminOptions admin) {
        admin.printAll("/users", UserView.class, UserTables::list);
    }

    @Command(name = "show", description = "Show a user's grants and tokens.")
    void show(@Parameters(paramLabel = "NAME") String name, @Mixin AdminOptions admin) {
        admin.show(path(name), UserView.class, UserTables::show);
    }

    @Command(name = "create", description = "Create a user, and print its keys as a credentials file.")
    void create(@Parameters(paramLabel = "NAME") String name, @Mixin Values values, @Mixin ChangeOptions admin) {
        NewUser body = new NewUser(name, values.role, null, values.networks, null, admin.reason());
        admin.make(ApiChange.post("/users", body), UserView.class, UserTables::keys);
    }

    @Command(name = "update", description = "Change a user's role or networks, or disable it.")
    void update(
            @Parameters(paramLabel = "NAME") String name,
            @Mixin Values values,
            @Option(
                            names = "--disabled",
                            arity = "1",
                            paramLabel = "true|false",
                            description = "Whether it is locked out.")
                    @Nullable
                    Boolean disabled,
            @Mixin ChangeOptions admin) {
        UserChange body = new UserChange(values.role, disabled, null, values.networks, null, null, admin.reason());
        admin.make(ApiChange.patch(path(name), body), UserView.class, UserTables::show);
    }

    @Command(name = "grant", description = "Add rights to topics or groups.")
    void grant(
            @Parameters(paramLabel = "NAME", index = "0") String name,
            @Parameters(paramLabel = "RIGHTS", split = ",", arity = "1", index = "1") List<Right> rights,
            @Parameters(paramLabel = "topic|group", index = "2") Grant.Kind kind,
            @Parameters(paramLabel = "PATTERN", index = "3") String pattern,
            @Option(names = "--from", paramLabel = "NETWORK", split = ",", description = "Only from these.") @Nullable
                    List<AddressRange> networks,
            @Option(names = "--deny", description = "Withhold them, whatever else gives them.") boolean deny,
            @Mixin ChangeOptions admin) {
        GrantView added = GrantView.of(new GrantView(kind, pattern, rights, networks, deny).toGrant());
        editGrants(name, grants -> Stream.concat(grants, Stream.of(added)).distinct(), admin);
    }

    @Command(name = "revoke", description = "Remove a user's grants for exactly this pattern.")
    void revoke(
            @Parameters(paramLabel = "NAME") String name,
            @Parameters(paramLabel = "topic|group") Grant.Kind kind,
            @Parameters(paramLabel = "PATTERN") String pattern,
            @Mixin ChangeOptions admin) {
        Predicate<GrantView> isMeant =
                grant -> grant.on() == kind && grant.pattern().equals(pattern);
        if (admin.client().get(path(name), UserView.class).grants().stream().noneMatch(isMeant)) {
            throw new CommandFailure(Exit.NOT_FOUND, name + " has no grant for " + Text.quote(pattern) + ".");
        }
        editGrants(name, grants -> grants.filter(isMeant.negate()), admin);
    }

    @Command(name = "new-key", description = "Replace a user's secret key, and print its keys.")
    void newKey(@Parameters(paramLabel = "NAME") String name, @Mixin ChangeOptions admin) {
        UserChange body = new UserChange(null, null, null, null, null, true, admin.reason());
        admin.make(ApiChange.patch(path(name), body), UserView.class, UserTables::keys);
    }

    @Command(name = "password", description = "Set a user's password for the console, from standard input.")
    @SuppressWarnings("SystemConsoleNull") // as in Confirmation
    void password(@Parameters(paramLabel = "NAME") String name, @Mixin ReasonOption reason, @Mixin AdminOptions admin) {
        Console console = System.console();
        char[] typed = console == null ? null : console.readPassword("New password: ");
        String password = typed != null ? new String(typed) : firstLine(TextFile.read("-"));
        ApiChange.put(path(name) + "/password", new NewPassword(password, null, reason.text))
                .make(admin.client());
        admin.say("Set the password of " + name + ".");
    }

    @Command(name = "token", description = "Print a new token for the HTTP API.")
    void token(
            @Parameters(paramLabel = "NAME") String name,
            @Option(names = "--valid-for", paramLabel = "TIME", description = "Default: 90d.") @Nullable Duration lasts,
            @Option(names = "--label", paramLabel = "TEXT", description = "What it is for.") @Nullable String label,
            @Mixin ChangeOptions admin) {
        admin.make(
                ApiChange.post(
                        path(name) + "/tokens",
                        new NewToken(label, lasts == null ? null : lasts.toMillis(), admin.reason())),
                IssuedToken.class,
                (issued, out) -> out.line(issued.token()));
    }

    @Command(name = "revoke-token", description = "End a token, by the number that 'user show' gives.")
    void revokeToken(
            @Parameters(paramLabel = "NAME") String name,
            @Parameters(paramLabel = "NUMBER") long id,
            @Mixin ChangeOptions admin) {
        admin.make(ApiChange.delete(path(name) + "/tokens/" + id, admin.reason()), "Revoked token " + id + ".");
    }

    @Command(name = "delete", description = "Delete a user.")
    void delete(@Parameters(paramLabel = "NAME") String name, @Mixin Confirmation yes, @Mixin ChangeOptions admin) {
        ApiChange change = ApiChange.delete(path(name), admin.reason());
        ApiChange confirmed = admin.confirm(
                change, yes, "Delete " + name + "?", "Its clients would be cut off.", "Nothing was deleted.");
        admin.make(confirmed, "Deleted the user " + name + ".");
    }

    static String path(String name) {
        return AdminClient.path("user", name);
    }

    private static void editGrants(String name, UnaryOperator<Stream<GrantView>> edit, ChangeOptions admin) {
        UserView was = admin.client().get(path(name), UserView.class);
        UserChange body = new UserChange(
                null, null, edit.apply(was.grants().stream()).toList(), null, null, null, admin.reason());
        admin.make(ApiChange.patch(path(name), body).at(was.version()), UserView.class, UserTables::show);
    }

    private static String firstLine(TextFile file) {
        return file.decoded(file.text().lines().findFirst().orElse(""), 1);
    }
}
