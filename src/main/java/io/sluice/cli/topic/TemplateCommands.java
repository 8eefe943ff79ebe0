package io.sluice.cli.topic;

import io.sluice.cli.call.AdminClient;
import io.sluice.cli.call.AdminOptions;
import io.sluice.cli.call.ApiChange;
import io.sluice.cli.call.ConditionalOptions;
import io.sluice.cli.table.TopicTables;
import io.sluice.cli.terminal.Columns;
import io.sluice.cli.terminal.Output;
import io.sluice.ops.view.TemplateView;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "template", description = "Keep the named templates from which rules create topics.", footer = """

        Examples:
          sluice template set bulk --queues 32 --retention 6h --owners platform
          sluice template list
          sluice template delete bulk
          sluice rule set 'logs-*' create --template bulk\
        """)
public final class TemplateCommands {
    @Command(name = "list", description = "List the named templates.")
    void list(@Mixin AdminOptions admin) {
        admin.printAll("/templates", TemplateView.class, TemplateCommands::print);
    }

    @Command(name = "set", description = "Create a template, or replace it. Topics that exist stay as they are.")
    void set(
            @Parameters(paramLabel = "NAME") String name,
            @Mixin TemplateOptions values,
            @Mixin ConditionalOptions admin) {
        admin.make(
                ApiChange.put(AdminClient.path("template", name), values.toChange(admin.reason())),
                TemplateView.class,
                (template, out) -> print(List.of(template), out));
    }

    @Command(name = "delete", description = "Delete a template that no rule names.")
    void delete(@Parameters(paramLabel = "NAME") String name, @Mixin ConditionalOptions admin) {
        admin.make(
                ApiChange.delete(AdminClient.path("template", name), admin.reason()),
                "Deleted the template " + name + ".");
    }

    private static void print(List<TemplateView> templates, Output out) {
        new Columns<>(templates)
                .add("TEMPLATE", TemplateView::name)
                .add("READ", TemplateView::readQueues)
                .add("WRITE", TemplateView::writeQueues)
                .add("PERM", TemplateView::perm)
                .add("RETENTION", each -> TopicTables.retention(each.settings().retentionMs()))
                .add("TYPE", each -> each.settings().profile().messageType())
                .add("OWNERS", each -> each.settings().profile().owners())
                .add("VERSION", TemplateView::version)
                .printTo(out);
    }
}
