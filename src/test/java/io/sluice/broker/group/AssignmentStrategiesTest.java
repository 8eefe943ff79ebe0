package io.sluice.broker.group;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.apache.rocketmq.client.consumer.rebalance.AllocateMessageQueueAveragely;
import org.apache.rocketmq.common.message.MessageQueue;

class AssignmentStrategiesTest {
    @Property(seed = "1")
    void hashingGivesSharesThatDifferByAtMostOne(
            @ForAll long topicId,
            @ForAll @IntRange(max = 200) int queues,
            @ForAll @IntRange(min = 1, max = 30) int size) {
        List<String> owners = AssignmentStrategies.byHashing(topicId, queues, members(size));

        IntSummaryStatistics shares = members(size).stream()
                .mapToInt(id -> Collections.frequency(owners, id))
                .summaryStatistics();
        assertThat(shares.getSum()).isEqualTo(queues);
        assertThat(shares.getMax() - shares.getMin()).isLessThanOrEqualTo(1);
    }

    @Example
    void aJoinMovesFewQueuesBeyondTheNewMembersShare() {
        List<String> before = AssignmentStrategies.byHashing(1, 1100, members(10));
        List<String> after = AssignmentStrategies.byHashing(1, 1100, members(11));

        assertThat(IntStream.range(0, 1100)
                        .filter(i -> !before.get(i).equals(after.get(i)))
                        .count())
                .isBetween(100L, 200L);
    }

    @Property(seed = "2")
    void averagingAgreesWithTheStockClient(
            @ForAll @IntRange(min = 1, max = 60) int queues, @ForAll @IntRange(min = 1, max = 20) int size) {
        List<MessageQueue> all = IntStream.range(0, queues)
                .mapToObj(i -> new MessageQueue("t", "b", i))
                .toList();
        List<String> owners = AssignmentStrategies.byAveraging(queues, members(size));

        for (String member : members(size)) {
            assertThat(all.stream()
                            .filter(queue -> owners.get(queue.getQueueId()).equals(member))
                            .toList())
                    .isEqualTo(new AllocateMessageQueueAveragely().allocate("g", member, all, members(size)));
        }
    }

    private static List<String> members(int size) {
        return IntStream.range(0, size).mapToObj("member-%02d"::formatted).toList();
    }
}
