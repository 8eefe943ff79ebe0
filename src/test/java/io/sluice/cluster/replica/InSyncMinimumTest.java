package io.sluice.cluster.replica;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InSyncMinimumTest {
    @ParameterizedTest
    @CsvSource({",1,1,1", ",1,2,1", ",1,3,2", ",1,4,3", ",1,5,3", ",2,1,2", ",2,5,3", "1,2,5,1"})
    void itIsAMajorityOfThreeOrMoreUnlessItIsGiven(Integer given, int floor, int replicas, int needed) {
        assertThat(new InSyncMinimum(given, floor).of(replicas)).isEqualTo(needed);
    }
}
