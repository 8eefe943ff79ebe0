package io.sluice.store.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MutationTypesTest {
    @Test
    void everyMutationHasARecordTypeOfItsOwn() {
        assertThat(recordsUnder(Mutation.class).map(MutationTypes::of))
                .isNotEmpty()
                .doesNotHaveDuplicates();
    }

    private static Stream<Class<?>> recordsUnder(Class<?> type) {
        return type.isSealed()
                ? Stream.of(type.getPermittedSubclasses()).flatMap(MutationTypesTest::recordsUnder)
                : Stream.of(type);
    }
}
