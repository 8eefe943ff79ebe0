package io.sluice.catalog.access;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Lets its holder send to one topic, and nothing else. It is kept as it is, since it also serves as a secret key.
 *
 * @param former the one that this replaced, which works until {@code formerUntilMs}
 */
public record SendToken(
        String topic,
        Secret current,
        @Nullable Sponsor sponsor,
        @Nullable Secret former,
        @Nullable Sponsor formerSponsor,
        long formerUntilMs) {
    /** {@code hasRights} is whether a sponsor could still make the token. */
    public List<Secret> validAt(long nowMs, Predicate<@Nullable Sponsor> hasRights) {
        List<Secret> valid = new ArrayList<>(2);
        if (hasRights.test(sponsor)) {
            valid.add(current);
        }
        if (former != null && nowMs < formerUntilMs && hasRights.test(formerSponsor)) {
            valid.add(former);
        }
        return valid;
    }

    public SendToken withSponsors(UnaryOperator<Sponsor> change) {
        return new SendToken(
                topic,
                current,
                sponsor == null ? null : change.apply(sponsor),
                former,
                formerSponsor == null ? null : change.apply(formerSponsor),
                formerUntilMs);
    }
}
