package io.sluice.admin.body;

import org.jspecify.annotations.Nullable;

/** The body that gives a node a vote, or takes it away. */
public record NodeChange(@Nullable Boolean votes, @Nullable String reason) {

    public boolean checkedVotes() {
        if (votes == null) {
            throw new BadField("votes", "'votes' is missing. It must be true or false.");
        }
        return votes;
    }
}
