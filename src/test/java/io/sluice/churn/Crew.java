package io.sluice.churn;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The running {@link Application}s. */
final class Crew implements AutoCloseable {
    record Member(Application.Kind kind, String name, Process process) {}

    private final String namesrv;
    private final Journal journal;
    private final List<Member> members = new ArrayList<>();
    private int joined;

    Crew(String namesrv, Journal journal) {
        this.namesrv = namesrv;
        this.journal = journal;
    }

    /** The oldest first. */
    List<Member> of(Application.Kind kind) {
        return members.stream().filter(member -> member.kind() == kind).toList();
    }

    Member join(Application.Kind kind) throws IOException {
        String name = kind + "-" + ++joined;
        Path home = journal.file().resolveSibling(name);
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx128m",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-Duser.home=" + home,
                        "-Dtest.log=OFF",
                        "-Drocketmq.log.level=OFF",
                        "-Drocketmq.client.rebalance.waitInterval=2000",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Application.class.getName(),
                        kind.name(),
                        name,
                        namesrv,
                        journal.file().toString())
                .redirectErrorStream(true)
                .start();
        Member member = new Member(kind, name, process);
        members.add(member);
        assertThat(process.inputReader().lines().filter("running"::equals).findFirst())
                .as("%s has started", name)
                .isPresent();
        return member;
    }

    void leave(Member member) throws IOException, InterruptedException {
        member.process().getOutputStream().close();
        assertThat(member.process().waitFor(1, TimeUnit.MINUTES))
                .as("%s has left", member.name())
                .isTrue();
        assertThat(member.process().exitValue()).isZero();
        members.remove(member);
    }

    void kill(Member member) {
        member.process().destroyForcibly().onExit().join();
        members.remove(member);
    }

    void signal(String signal, Member member) throws IOException, InterruptedException {
        String command = "kill -" + signal + " " + member.process().pid();
        assertThat(new ProcessBuilder("sh", "-c", command).start().waitFor()).isZero();
    }

    @Override
    public void close() {
        List.copyOf(members).forEach(this::kill);
    }
}
