package io.sluice.catalog.command;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.Group;
import io.sluice.model.ErrorCode;
import io.sluice.model.Text;

/** Whether a consumer may create a group or a subscription by using it. Each check throws its refusal. */
public final class FirstUse {
    private FirstUse() {}

    public static void checkGroup(Catalog catalog, String group) {
        if (!catalog.policy().createsGroups()) {
            throw ErrorCode.NO_SUCH_GROUP.exception(
                    "There is no group %s, and autoCreateSubscriptionGroup is false. See 'sluice group create'."
                            .formatted(Text.quote(group)));
        }
    }

    public static void checkSubscription(Catalog catalog, Group group, String topic) {
        if (!catalog.policy().createsGroups() && !group.settings().autoSubscribe()) {
            throw ErrorCode.NO_SUCH_SUBSCRIPTION.exception("""
                    The group '%s' does not subscribe to the topic '%s', and autoCreateSubscriptionGroup is false. \
                    Subscribe it with 'sluice group subscribe'.\
                    """.formatted(group.name(), topic));
        }
    }
}
