package io.sluice.broker.group;

import static io.sluice.testing.Bounds.assertHolds;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.catalog.Catalog;
import io.sluice.catalog.Group;
import io.sluice.catalog.GroupSettings;
import io.sluice.testing.Stub;
import java.time.InstantSource;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GroupCoordinatorTest {
    private final GroupCoordinator members =
            new GroupCoordinator(null, Catalog.EMPTY, Set.of(), InstantSource.system(), 3);

    @Test
    void aGroupTakesOnlySoMany() {
        assertHolds(3, number -> members.join(group(1), member("m" + number)));
    }

    @Test
    void theOldestRebalanceIsForgotten() {
        IntStream.rangeClosed(1, 10_000).forEach(id -> members.join(group(id), member("m")));
        assertThat(members.rebalances(group(1), 1)).hasSize(1);

        members.join(group(10_001), member("m"));

        assertThat(members.rebalances(group(1), 1)).isEmpty();
        assertThat(members.rebalances(group(2), 1)).hasSize(1);
    }

    private static Group group(long id) {
        return new Group(id, "g" + id, 1, 0, GroupSettings.DEFAULT, Group.Orders.NONE);
    }

    private static Member member(String id) {
        return Stub.of(
                Member.SelfAssigning.class,
                Map.of("id", none -> id, "interests", none -> Map.of(), "readsAlone", none -> false));
    }
}
