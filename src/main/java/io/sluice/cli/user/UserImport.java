package io.sluice.cli.user;

import io.sluice.admin.body.NewUser;
import io.sluice.cli.call.ApiChange;
import io.sluice.cli.call.ChangeOptions;
import io.sluice.cli.terminal.CommandFailure;
import io.sluice.cli.terminal.Terminal;
import io.sluice.cli.terminal.TextFile;
import io.sluice.model.Text;
import io.sluice.ops.view.UserView;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "import", description = "Create or update the users in RocketMQ's plain_acl.yml.", footer = """

        Example:
          sluice user import plain_acl.yml --dry-run\
        """)
final class UserImport implements Runnable {
    @Parameters(paramLabel = "FILE")
    String file = "";

    @Mixin
    ChangeOptions admin = new ChangeOptions();

    /** All are tried first, so that one which would be refused leaves nothing half done. */
    @Override
    public void run() {
        List<NewUser> users = new PlainAcl(TextFile.read(file), Terminal::warn).users(admin.reason());
        Set<String> known = admin.client().all("/users", UserView.class).stream()
                .map(UserView::name)
                .collect(Collectors.toSet());
        Function<NewUser, ApiChange> changeFor = user -> known.contains(user.name())
                ? ApiChange.patch(UserCommands.path(user.name()), user.values())
                : ApiChange.post("/users", user);
        for (NewUser user : users) {
            try {
                changeFor.apply(user).rehearse(admin.client());
            } catch (CommandFailure refusal) {
                Terminal.warn("Nothing was imported, because of " + Text.quote(user.name()) + ".");
                throw refusal;
            }
        }
        for (NewUser user : users) {
            admin.make(
                    changeFor.apply(user), (known.contains(user.name()) ? "Updated " : "Created ") + user.name() + ".");
        }
    }
}
