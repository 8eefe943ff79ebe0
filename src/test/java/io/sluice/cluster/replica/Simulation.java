package io.sluice.cluster.replica;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.catalog.Broker;
import io.sluice.catalog.Catalog;
import io.sluice.catalog.ReplicaSet;
import io.sluice.catalog.ReplicaSet.Standing;
import io.sluice.catalog.RequestContext;
import io.sluice.catalog.command.ChangeInSync;
import io.sluice.catalog.command.Command;
import io.sluice.catalog.command.JoinCluster;
import io.sluice.catalog.command.RegisterBroker;
import io.sluice.catalog.command.Transition;
import io.sluice.config.Role;
import io.sluice.model.Address;
import io.sluice.store.log.LogEnd;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Replicas of one broker under a seeded schedule, with no thread, socket or file. The catalog's commands, {@link
 * Election}, {@link Followers} and {@link Divergence} are the real ones. A log is a list, with a record at each
 * position.
 *
 * <p>Any message may be late or lost, each node sees the catalog late, the leader suspects masters at random, and a
 * restart loses what was not synced. A disk also loses synced records, or all, while another member's is whole.
 */
final class Simulation {
    private static final String BROKER = "broker-a";
    private static final RequestContext CAUSE = new RequestContext("simulation", "", 0, "");

    private record Entry(int epoch, int number) {}

    private final Random random;
    private final List<Machine> machines = new ArrayList<>();
    private final List<Runnable> inFlight = new ArrayList<>();
    private final List<ReplicaSet> versions = new ArrayList<>(List.of(ReplicaSet.NONE));
    private Catalog catalog = Catalog.EMPTY;
    private List<Entry> acknowledged = List.of();
    private int numbers;

    Simulation(long seed) {
        random = new Random(seed);
        IntStream.range(0, 2 + random.nextInt(3)).forEach(id -> machines.add(new Machine(id)));
        machines.forEach(Machine::join);
    }

    /** Returns the number of epochs, once the replicas have come together again. */
    int run(int steps) {
        for (int step = 0; step < steps; step++) {
            step(true);
        }
        int before = acknowledged.size();
        for (int step = 0; step < 100 * steps && !(acknowledged.size() > before && isWhole()); step++) {
            step(false);
        }
        assertThat(acknowledged.size() > before && isWhole())
                .as("writes resume, with all in sync: %s", set())
                .isTrue();
        return set().epoch();
    }

    private void step(boolean faulty) {
        Machine machine = machines.get(random.nextInt(machines.size()));
        int dice = random.nextInt(faulty ? 200 : 188);
        if (dice < 80) {
            if (!inFlight.isEmpty()) {
                inFlight.remove(random.nextInt(inFlight.size())).run();
            }
        } else if (dice < 180) {
            machine.work();
        } else if (dice < 184) {
            machine.join();
        } else if (dice < 188) {
            elect(faulty && random.nextInt(4) == 0);
        } else if (dice < 192) {
            if (!inFlight.isEmpty()) {
                inFlight.remove(random.nextInt(inFlight.size()));
            }
        } else if (dice < 198) {
            machine.hurry();
        } else {
            machine.crash();
        }
    }

    private void elect(boolean suspects) {
        ReplicaSet set = set();
        Set<String> running =
                machines.stream().filter(each -> each.up).map(each -> each.id).collect(Collectors.toSet());
        Map<String, LogEnd> logs = machines.stream()
                .filter(each -> each.up && set.master() == null && each.view().version() == set.version())
                .collect(Collectors.toMap(each -> each.id, each -> each.endOf(Integer.MAX_VALUE)));
        if (suspects || !running.contains(set.master())) {
            Command command = new Election(set, running, logs).decide(BROKER, Comparator.naturalOrder(), CAUSE);
            if (command != null) {
                inFlight.add(() -> apply(command));
            }
        }
    }

    private void apply(Command command) {
        if (command.applyTo(catalog) instanceof Transition.Applied applied) {
            catalog = catalog.apply(applied.change());
            versions.add(set());
        }
    }

    private ReplicaSet set() {
        return catalog.replicasOf(BROKER);
    }

    private boolean isWhole() {
        return set().standing(Standing.IN_SYNC).size() == machines.size()
                && machines.stream().allMatch(each -> each.up && startsWith(each.log, acknowledged));
    }

    private void acknowledge(List<Entry> log) {
        assertThat(startsWith(log, acknowledged) || startsWith(acknowledged, log))
                .as("a position holds one record")
                .isTrue();
        acknowledged = log.size() > acknowledged.size() ? List.copyOf(log) : acknowledged;
    }

    private static boolean startsWith(List<Entry> log, List<Entry> start) {
        return log.size() >= start.size() && log.subList(0, start.size()).equals(start);
    }

    private final class Machine {
        final int brokerId;
        final List<Entry> log = new ArrayList<>();
        String id;
        boolean up;
        boolean harmed;
        long run;
        int synced;
        int seen;

        /** Rises whenever its role changes, so that answers to an earlier one are dropped. */
        int term;

        Followers followers;
        boolean matched;

        Machine(int brokerId) {
            this.brokerId = brokerId;
            this.id = "node-" + brokerId;
        }

        ReplicaSet view() {
            return versions.get(seen);
        }

        void join() {
            if (!up) {
                RegisterBroker broker = new RegisterBroker(
                        id,
                        BROKER,
                        "main",
                        1000,
                        new Broker.LogPolicy(0, true),
                        brokerId,
                        endOf(Integer.MAX_VALUE).epoch(),
                        0,
                        CAUSE);
                apply(new JoinCluster(
                        id,
                        new Address("127.0.0.1", 1 + brokerId),
                        List.of(Role.BROKER),
                        null,
                        0,
                        JoinCluster.Incarnation.KEEP,
                        broker,
                        null,
                        CAUSE));
                up = true;
                run = set().find(id).run();
                seen = versions.size() - 1;
                beginTerm();
            }
        }

        void crash() {
            up = false;
            followers = null;
            term++;
            cutTo(synced + random.nextInt(log.size() - synced + 1));
            // The promise is for as long as one member keeps its disk. This one stays so until it is found out.
            boolean isSpare = machines.stream().noneMatch(each -> each.harmed)
                    && set().standing(Standing.IN_SYNC).size() == machines.size()
                    && inFlight.isEmpty();
            if (isSpare && random.nextBoolean()) {
                harmed = true;
                cutTo(random.nextBoolean() ? 0 : random.nextInt(log.size() + 1));
                id = log.isEmpty() ? id + "+" : id;
                join();
            }
            synced = log.size();
        }

        /** Its fellows seem late. */
        void hurry() {
            if (followers != null) {
                followers.tick(Followers.MAX_LAG_MS + 1);
            }
        }

        void work() {
            if (!up) {
                return;
            }
            if (seen < versions.size() - 1 && random.nextInt(3) == 0) {
                seeNextVersion();
            } else if (followers != null) {
                lead();
            } else if (view().master() != null) {
                machines.stream()
                        .filter(each -> each.id.equals(view().master()))
                        .findAny()
                        .ifPresent(this::copy);
            }
        }

        private void seeNextVersion() {
            ReplicaSet was = view();
            seen++;
            if (view().epoch() != was.epoch() || !Objects.equals(view().master(), was.master())) {
                beginTerm();
            } else if (followers != null) {
                followers.follow(view());
            }
        }

        private void beginTerm() {
            term++;
            matched = false;
            followers = null;
            if (id.equals(view().master())) {
                synced = log.size();
                followers = new Followers(id, view(), log.size());
                write();
            }
        }

        private void lead() {
            followers.tick(20);
            Map<String, Standing> changes = random.nextBoolean() ? followers.propose() : null;
            if (changes != null) {
                Command command = new ChangeInSync(BROKER, followers.basis(), changes, CAUSE);
                inFlight.add(() -> apply(command));
            }
            if (synced < log.size()) {
                synced = log.size();
            } else if (followers.commit(log.size())) {
                acknowledge(log);
                if (view().epoch() == set().epoch()) {
                    assertThat(log)
                            .as("the master has all that was acknowledged")
                            .hasSameSizeAs(acknowledged);
                }
                write();
            }
        }

        private void write() {
            IntStream.rangeClosed(0, random.nextInt(3)).forEach(each -> log.add(new Entry(view().epoch(), numbers++)));
            followers.onWritten(log.size());
        }

        private void copy(Machine master) {
            int epoch = view().epoch();
            BooleanSupplier serves =
                    () -> master.followers != null && master.view().epoch() == epoch;
            if (!matched) {
                if (serves.getAsBoolean()) {
                    cutTo((int) lastSharedWith(master).position());
                    synced = log.size();
                    matched = true;
                }
                return;
            }
            int asTerm = term;
            int position = log.size();
            long asRun = run;
            String asId = id;
            inFlight.add(() -> {
                if (serves.getAsBoolean() && position <= master.log.size()) {
                    master.followers.onCopied(asId, asRun, position);
                    List<Entry> chunk = List.copyOf(master.log.subList(
                            position, Math.min(master.log.size(), position + 1 + random.nextInt(20))));
                    inFlight.add(() -> store(asTerm, position, chunk));
                }
            });
        }

        private void store(int asTerm, int position, List<Entry> chunk) {
            if (term == asTerm && log.size() == position) {
                log.addAll(chunk);
                synced = log.size();
                harmed &= !(startsWith(log, acknowledged) && set().standingOf(id) == Standing.IN_SYNC);
            }
        }

        private LogEnd lastSharedWith(Machine master) {
            try {
                return Divergence.lastShared(this::endOf, master::endOf);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        LogEnd endOf(int epoch) {
            int end = (int)
                    log.stream().takeWhile(entry -> entry.epoch() <= epoch).count();
            return end == 0 ? LogEnd.NONE : new LogEnd(log.get(end - 1).epoch(), end);
        }

        private void cutTo(int size) {
            log.subList(size, log.size()).clear();
        }
    }
}
