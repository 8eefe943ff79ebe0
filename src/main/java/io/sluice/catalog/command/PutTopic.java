package io.sluice.catalog.command;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.Cause;
import io.sluice.model.Names;
import io.sluice.model.Queues;

/** Makes a topic have these queues, creating it if need be. Repeating it changes nothing. */
public record PutTopic(String name, Queues queues, Cause cause) implements Command {
    @Override
    public Transition applyTo(Catalog catalog) {
        if (catalog.findTopic(name) == null) {
            return new CreateTopic(name, TopicEdit.of(queues), false, cause).applyTo(catalog);
        }
        // This request always carries the counts, so only different ones mean that the template is being sized.
        Queues template = catalog.policy().template();
        boolean keepsTemplateSize = name.equals(Names.TEMPLATE)
                && queues.readQueues() == template.readQueues()
                && queues.writeQueues() == template.writeQueues();
        TopicEdit edit =
                keepsTemplateSize ? new TopicEdit(null, null, queues.permission(), null) : TopicEdit.of(queues);
        return new ChangeTopic(name, edit, null, cause).applyTo(catalog);
    }
}
