package io.sluice.store.log;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.store.format.QueueKey;
import io.sluice.testing.Seeds;
import io.sluice.wire.batch.SearchTerms;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SearchTest {
    private static final RetentionPolicy KEEP = new RetentionPolicy(Duration.ofDays(1), 0, Map.of());
    private static final LogSearch.Scope ALWAYS = new LogSearch.Scope(LogRig.ORDERS.topicId(), 0, Long.MAX_VALUE);

    private record Sent(long position, long topicId, long timeMs, String key) {}

    @Test
    void findsWhatAScanWouldInOpenSealedAndRebuiltSegments() {
        Seeds.forEach(20, seed -> {
            Random random = new Random(seed);
            LogRig rig = new LogRig(seed).open();
            long startMs = rig.nowMs;
            List<Sent> sent = new ArrayList<>();
            for (int i = 0; i < 100; i++) {
                rig.nowMs += random.nextInt(10) - 2;
                QueueKey queue = LogRig.QUEUES.get(random.nextInt(3));
                String key = "k" + random.nextInt(5);
                long position = rig.sendKeyed(queue, List.of("other", "a-longer-word " + key))
                        .position();
                sent.add(new Sent(position, queue.topicId(), rig.nowMs, key));
                if (random.nextInt(30) == 0) {
                    rig.maintain(KEEP);
                }
            }
            for (Path index : rig.files(".index")) {
                if (random.nextBoolean()) {
                    rig.disk.delete(index);
                }
            }
            if (random.nextBoolean()) {
                rig.reopen();
            }

            long fromMs = startMs + random.nextInt(150);
            LogSearch.Scope scope = new LogSearch.Scope(LogRig.ORDERS.topicId(), fromMs, fromMs + random.nextInt(200));
            List<Sent> inScope = sent.stream()
                    .filter(each -> each.topicId() == LogRig.ORDERS.topicId())
                    .filter(each -> each.timeMs() >= scope.fromMs() && each.timeMs() <= scope.toMs())
                    .toList();
            assertThat(byTime(rig, scope))
                    .isEqualTo(inScope.stream().map(Sent::position).toList());
            assertThat(byTerm(rig, scope, SearchTerms.ofKey("k3")))
                    .isEqualTo(inScope.stream()
                            .filter(each -> each.key().equals("k3"))
                            .map(Sent::position)
                            .sorted(Comparator.reverseOrder())
                            .toList());
            rig.log.close();
        });
    }

    @Test
    void aKeyThatThousandsOfBatchesHaveIsFoundInEach() throws IOException {
        LogRig rig = new LogRig(1);
        rig.segmentBytes = 200_000;
        rig.open();
        for (int i = 0; i < 2000; i++) {
            rig.sendKeyed(LogRig.ORDERS, List.of("hot", "k" + i));
        }
        rig.maintain(KEEP);

        assertThat(rig.files(".index")).isNotEmpty();
        assertThat(byTerm(rig, ALWAYS, SearchTerms.ofKey("hot"))).hasSize(2000).doesNotHaveDuplicates();
        assertThat(byTerm(rig, ALWAYS, SearchTerms.ofId("id-k7"))).hasSize(1);
        assertThat(byTime(rig, ALWAYS)).hasSize(2000).isSorted();
    }

    @Test
    void batchesWithVeryManyKeysAreFoundAndCloseTheSegmentEarly() throws IOException {
        LogRig rig = new LogRig(1);
        rig.segmentBytes = 1 << 30;
        rig.open();
        List<String> keys = new ArrayList<>(Collections.nCopies(30, "a b ".repeat(4000)));
        keys.add("last");
        rig.sendKeyed(LogRig.ORDERS, keys);
        rig.write(new Write.Roll());
        rig.maintain(KEEP);
        for (int i = 0; i < 12; i++) {
            rig.sendKeyed(LogRig.ORDERS, keys);
        }

        assertThat(rig.files(".log")).hasSize(3);
        assertThat(byTerm(rig, ALWAYS, SearchTerms.ofKey("last"))).hasSize(13);
    }

    /** Index files hold these, so a change needs a new format. */
    @Test
    void theHashesDoNotChange() {
        assertThat(List.of(SearchTerms.ofKey("order-17/east"), SearchTerms.ofId("7F00000100002A9F")))
                .containsExactly(0x9BA0035DCA2CAAC3L, 0x48D140418C840A91L);
    }

    private static List<Long> byTerm(LogRig rig, LogSearch.Scope scope, long term) throws IOException {
        List<Long> positions = new ArrayList<>();
        LogSearch.Stop stop = new LogSearch.Stop(Long.MAX_VALUE, true);
        while (stop.more()) {
            stop = rig.log.search().backward(scope, Set.of(term), stop.position(), batch -> {
                positions.add(batch.position());
                return positions.size() % 700 == 3 ? batch.position() : null;
            });
        }
        return positions;
    }

    private static List<Long> byTime(LogRig rig, LogSearch.Scope scope) throws IOException {
        List<Long> positions = new ArrayList<>();
        LogSearch.Stop stop = new LogSearch.Stop(0, true);
        while (stop.more()) {
            stop = rig.log.search().forward(scope, stop.position(), batch -> {
                positions.add(batch.position());
                return positions.size() % 700 == 3 ? batch.position() + batch.length() : null;
            });
        }
        return positions;
    }
}
