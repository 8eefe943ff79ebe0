package io.sluice.heap;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MachineTest {
    @ParameterizedTest
    @CsvSource({
        "1,256,1,8,32",
        "2,64,1,8,8",
        "8,4096,4,16,128",
        "32,256,16,64,32",
        "32,8192,16,64,512",
        "256,65536,16,64,512"
    })
    void threadsAndTheRingGrowWithTheMachine(int cores, long heapMib, int loops, int readers, int ringMib) {
        Machine machine = new Machine(cores, heapMib << 20);

        assertThat(machine.brokerLoops()).isEqualTo(loops);
        assertThat(machine.readThreads()).isEqualTo(readers);
        assertThat(machine.recentBytes()).isEqualTo(ringMib << 20);
    }
}
