package io.sluice.broker.transaction;

import io.sluice.broker.api.TransactionService;
import io.sluice.catalog.access.Right;
import io.sluice.catalog.access.User;
import io.sluice.security.RequiredPermission;
import io.sluice.security.SecurityContext;
import io.sluice.store.format.Owner;
import io.sluice.store.state.HalfMessage;
import java.util.function.Consumer;

/**
 * A connection that answers to a producer group. Anyone can name a group, so it is asked only about what its user
 * prepared.
 */
public record TransactionProducer(SecurityContext security, Consumer<TransactionService.Check> checker) {
    boolean mayDecide(HalfMessage transaction) {
        return security.meets(needOf(transaction, security));
    }

    static Owner ownerOf(SecurityContext security) {
        String name = security.name();
        return name == null ? Owner.NOBODY : new Owner(name, security.catalog().index());
    }

    /** The user that prepared it must still be allowed to publish there. Anyone else must be an admin. */
    static RequiredPermission needOf(HalfMessage transaction, SecurityContext security) {
        Owner owner = transaction.subject().owner();
        User user = security.catalog().access().users().get(owner.user()); // null for the holder of a send token
        boolean isOwner =
                owner.user().equals(security.name()) && (user == null || user.createdIndex() <= owner.catalogIndex());
        return isOwner
                ? RequiredPermission.topic(Right.PUBLISH, security.catalog(), transaction.topicId())
                : RequiredPermission.Rank.ADMIN;
    }
}
