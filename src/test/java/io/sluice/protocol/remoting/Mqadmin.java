package io.sluice.protocol.remoting;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.Options;
import org.apache.rocketmq.tools.command.SubCommand;

/** Runs the commands of mqadmin, of either version, in this process. */
public record Mqadmin(String namesrv) {
    private static final String NAMESRV_PROPERTY = "rocketmq.namesrv.addr";

    /** Returns what it printed, with one space between the words of a line. It fails if it printed a stack trace. */
    public String run(SubCommand command, String arguments) throws Exception {
        Options options = command.buildCommandlineOptions(new Options());
        String[] words = arguments.isEmpty() ? new String[0] : arguments.split(" ");
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        PrintStream out = System.out;
        PrintStream err = System.err;
        System.setProperty(NAMESRV_PROPERTY, namesrv);
        try (PrintStream capture = new PrintStream(printed, true, StandardCharsets.UTF_8)) {
            System.setOut(capture);
            System.setErr(capture);
            command.execute(new DefaultParser().parse(options, words), options, null);
        } finally {
            System.setOut(out);
            System.setErr(err);
            System.clearProperty(NAMESRV_PROPERTY);
        }
        String text = printed.toString(StandardCharsets.UTF_8).replaceAll("\\h+", " ");
        assertThat(text).doesNotContain("Exception");
        return text;
    }
}
