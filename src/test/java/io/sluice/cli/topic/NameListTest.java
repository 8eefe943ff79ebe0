package io.sluice.cli.topic;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.cli.terminal.CommandFailure;
import io.sluice.cli.terminal.TextFile;
import io.sluice.config.FileText;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NameListTest {
    private final List<String> warnings = new ArrayList<>();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "orders\n007\n",
                "\ufefforders\r\n\r\n 007 ",
                "orders\r007\r",
                "# in use, as of March\norders\n007\n",
                "Topic\norders\n007\n",
                "owner,topic\n\"Shop, EU\",orders\n\"two\nlines\",\"007\"\n,\n",
                "sep=;\r\nname;Topic Name;rate\r\nx;orders;1,5\r\ny;007;2,5\r\n",
                "Inventory,,\n,,\n#,主题,负责人\n1,orders,商城\n2,007,支付\n",
                "name\towner\norders\ta, b, c, d\n007\te, f\n",
                "# ours\ntopics:\n  - name: orders\n  - name: '007'\ngroups:\n  - name: billing\n",
                "{\n\t\"topics\": [{\"name\": \"orders\"}, {\"name\": \"007\"}]}"
            })
    void namesAreFoundHoweverTheFileWasSaved(String text) {
        assertThat(read(text.getBytes(UTF_8), null)).containsExactly("orders", "007");
        assertThat(read(text.replace("\ufeff", "").getBytes(StandardCharsets.UTF_16), null))
                .containsExactly("orders", "007");
    }

    @Test
    void aColumnIsChosenByHeadingOrNumberInAnyEncoding() {
        assertThat(read("équipe,MQ\n商城,orders\n".getBytes(Charset.forName("GBK")), "mq"))
                .containsExactly("orders");
        assertThat(read("shop,orders\npay,refunds\n".getBytes(UTF_8), "2")).containsExactly("orders", "refunds");
        assertThat(read("team,topic\npay,refunds\n".getBytes(UTF_8), "2")).containsExactly("refunds");
    }

    @Test
    void aTopicThatIsCalledLikeAHeadingHidesNoOther() {
        assertThat(read("orders\nnames\nrefunds\n".getBytes(UTF_8), null))
                .containsExactly("orders", "names", "refunds");
    }

    @Test
    void whatIsUnclearIsRefusedWithItsLine() {
        Map.of(
                        "shop,orders\n", "Line 1 has several columns",
                        "orders\n\nbad name\n", "Line 3: ",
                        "topic\n\n", "names no topic",
                        "topic,note\norders,\"open\nrefunds,x\n", "not a table",
                        "", "names no topic")
                .forEach((text, complaint) -> assertThatThrownBy(() -> read(text.getBytes(UTF_8), null))
                        .isInstanceOf(CommandFailure.class)
                        .hasMessageContaining(complaint));
    }

    @Test
    void aRowWithoutANameIsNamedAndANumberedRowIsNoComment() {
        assertThat(read("#,topic,team\n#1,orders,shop\n#2,,pay\n".getBytes(UTF_8), null))
                .containsExactly("orders");
        assertThat(warnings).containsExactly("Line 3 is left out: it has no name in column 2.");
    }

    @Test
    void aManifestsValuesMeanWhatWasTyped() {
        Charset gbk = Charset.forName("GBK");

        assertThat(read("# 主题\ntopics:\n  - name: 0123\n  - name: 2024_08\n".getBytes(gbk), null))
                .containsExactly("0123", "2024_08");
        assertThatThrownBy(() -> read("topics:\n  - name: a\n    description: 订单\n".getBytes(gbk), null))
                .hasMessageContaining("Line 3 has bytes that are not UTF-8");
        assertThatThrownBy(() -> read("topics:\n  - name: a\n    retentionMs: 0100000\n".getBytes(UTF_8), null))
                .hasMessageContaining("retentionMs' must be a whole number");
    }

    private List<String> read(byte[] bytes, String column) {
        try {
            TextFile file = new TextFile("names", FileText.read(new ByteArrayInputStream(bytes), bytes.length));
            return new NameList(file, column, warnings::add).read();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
