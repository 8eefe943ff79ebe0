package io.sluice.catalog.command;

import io.sluice.catalog.AuditEntry;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.common.TopicSettings;
import io.sluice.catalog.policy.Template;
import io.sluice.model.BadSetting;
import io.sluice.model.Names;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sets a named template. What is not given is as {@code TBW102} has it now. Topics that exist stay as they are. */
public record PutTemplate(
        String name, TopicEdit values, @Nullable Long expectedVersion, RequestContext context) implements Command {

    private static final int MAX_TEMPLATES = 256;

    public PutTemplate {
        BadSetting.parse("name", name, Names::checkTopic);
        if (name.equals(Names.TEMPLATE)) {
            throw new BadSetting("name", "is the default template's. Change that with: sluice topic update TBW102");
        }
    }

    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        Map<String, Template> all = catalog.governance().templates();
        Template was = Records.findToPut("template", name, all, expectedVersion);
        if (was == null) {
            Records.checkRoom("templates", all.size(), MAX_TEMPLATES);
        }

        if (was != null && was.equals(at(was.version(), catalog))) {
            return new Transition.Unchanged();
        }
        Template template = at(draft.version(), catalog);
        draft.governance().templates.put(template);
        String summary = "Set the template '%s' to %s.".formatted(name, template.queues());
        return draft.showing(was, template).finish(AuditEntry.Action.CHANGE_TEMPLATE, name, summary);
    }

    private Template at(long version, Catalog catalog) {
        TopicSettings settings = values.settings().applyToDefaults();
        return new Template(
                name, version, values.applyTo(catalog.policy().template()), settings.retentionMs(), settings.profile());
    }
}
