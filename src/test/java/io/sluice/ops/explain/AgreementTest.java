package io.sluice.ops.explain;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.ops.view.Explanation.NameServer;
import io.sluice.ops.view.RouteView;
import java.util.List;
import org.junit.jupiter.api.Test;

class AgreementTest {
    private static final NameServer SILENT = new NameServer("silent", null, "It cannot be reached.");
    private static final NameServer UNAWARE = new NameServer("unaware", null, null);

    @Test
    void aNameServerThatDoesNotAnswerContradictsNoOther() {
        assertThat(ExplainOps.agree(List.of(giving("a", 1), giving("b", 1), SILENT)))
                .isTrue();
        assertThat(ExplainOps.agree(List.of(UNAWARE, SILENT))).isTrue();
    }

    @Test
    void oneWithAnotherRouteOrWithNoneDoes() {
        assertThat(ExplainOps.agree(List.of(giving("a", 1), giving("b", 2), SILENT)))
                .isFalse();
        assertThat(ExplainOps.agree(List.of(giving("a", 1), UNAWARE))).isFalse();
    }

    private static NameServer giving(String node, long version) {
        return new NameServer(node, new RouteView("orders", 7, version, List.of()), null);
    }
}
