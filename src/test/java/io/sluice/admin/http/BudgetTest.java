package io.sluice.admin.http;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.admin.http.Budget.Claim;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.junit5.VertxExtension;
import io.vertx.junit5.VertxTestContext;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(VertxExtension.class)
class BudgetTest {
    private static final long HOUR_MS = 3_600_000;

    @Test
    void aClaimWaitsForRoomWhileSmallerOnesPass(Vertx vertx) {
        Budget budget = new Budget(vertx, 100, HOUR_MS);
        Claim first = budget.claim(80).result();

        Future<Claim> large = budget.claim(50);

        assertThat(budget.claim(10).succeeded()).isTrue();
        first.shrinkTo(41);
        assertThat(large.isComplete()).isFalse();
        first.shrinkTo(40);
        assertThat(large.succeeded()).isTrue();
    }

    @Test
    void aClaimLargerThanTheBudgetRunsAlone(Vertx vertx) {
        Budget budget = new Budget(vertx, 100, HOUR_MS);
        Claim small = budget.claim(1).result();

        Future<Claim> huge = budget.claim(500);
        assertThat(huge.isComplete()).isFalse();
        small.release();

        assertThat(huge.succeeded()).isTrue();
        assertThat(budget.claim(1).isComplete()).isFalse();
    }

    @Test
    void onlySoManyWait(Vertx vertx) {
        Budget budget = new Budget(vertx, 1, HOUR_MS);
        budget.claim(1);

        assertThat(IntStream.range(0, 256).mapToObj(i -> budget.claim(1))).noneMatch(Future::isComplete);
        assertThat(budget.claim(1).cause()).hasMessageContaining("256 wait already");
    }

    @Test
    void aClaimThatWaitedInVainTakesNothing(Vertx vertx, VertxTestContext test) {
        vertx.runOnContext(onLoop -> {
            Budget budget = new Budget(vertx, 100, 1);
            Claim first = budget.claim(100).result();
            budget.claim(100)
                    .onComplete(test.failing(refusal -> test.verify(() -> {
                        first.release();
                        assertThat(budget.claim(100).succeeded()).isTrue();
                        test.completeNow();
                    })));
        });
    }
}
