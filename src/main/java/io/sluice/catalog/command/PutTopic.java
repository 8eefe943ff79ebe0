package io.sluice.catalog.command;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.Topic;
import io.sluice.catalog.common.Profile;
import io.sluice.catalog.common.TopicSettings;
import io.sluice.model.MessageType;
import io.sluice.model.Names;
import io.sluice.model.Queues;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Makes a topic have these queues on one broker, whatever that broker's kind and mode, and creates the topic if need
 * be. Repeating it changes nothing. The template is one for all brokers.
 *
 * @param messageType null leaves it as it is
 */
public record PutTopic(
        String name, String broker, Queues queues, @Nullable MessageType messageType, RequestContext context)
        implements Command {
    public PutTopic(String name, String broker, Queues queues, RequestContext context) {
        this(name, broker, queues, null, context);
    }

    @Override
    public Transition decide(Catalog catalog, Draft draft) {
        Topic topic = catalog.findTopic(name);
        Existing.broker(catalog, broker);
        TopicEdit edit = TopicEdit.NONE.with(TopicSettings.UNCHANGED.set(Profile.MESSAGE_TYPE, messageType));
        if (topic == null) {
            return new CreateTopic(name, edit, Placing.DEFAULT, false, context)
                    .create(catalog, draft, Map.of(broker, queues));
        }
        if (name.equals(Names.TEMPLATE)) {
            return new ChangeTopic(name, templateEdit(catalog), Placing.DEFAULT, null, context).applyTo(catalog);
        }
        Map<String, Queues> wanted = topic.intended();
        wanted.put(broker, queues);
        return new TopicMove(catalog, topic, context).to(wanted, edit, "");
    }

    /** This request always carries the counts, so only different ones mean that the template is being sized. */
    private TopicEdit templateEdit(Catalog catalog) {
        Queues template = catalog.policy().template();
        boolean keepsSize =
                queues.readQueues() == template.readQueues() && queues.writeQueues() == template.writeQueues();
        return keepsSize ? TopicEdit.ofPermission(queues.permission()) : TopicEdit.of(queues);
    }
}
