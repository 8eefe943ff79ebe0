package io.sluice;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.sluice.client.internal.loop.Loop;
import io.sluice.client.internal.trace.VertxSpans;
import io.sluice.wire.frame.Connection;
import java.util.List;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    /** Each line may use only the lines above it. */
    private static final List<List<String>> LAYERS = List.of(
            List.of("model", "thread", "heap", "isolation"),
            List.of("wire"),
            List.of("client"),
            List.of("config"),
            List.of("store"),
            List.of("catalog", "s3"),
            List.of("cluster"),
            List.of("security"),
            List.of("namesrv", "broker"),
            List.of("ops"),
            List.of("protocol", "admin"),
            List.of("node"),
            List.of("cli"));

    /** Each uses a library of the application's own. */
    private static final String[] INTEGRATIONS = {
        "io.sluice.client.jackson", "io.sluice.client.micrometer", "io.sluice.client.otel"
    };

    private static final JavaClasses SOURCE = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(location -> !location.contains("/io/sluice/generated/"))
            .importPackages("io.sluice");

    @Test
    void aPackageUsesOnlyThoseAboveIt() {
        List<String> violations = SOURCE.stream()
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                .filter(use -> use.getTargetClass().getPackageName().startsWith("io.sluice."))
                .filter(use -> !top(use.getTargetClass()).equals("generated"))
                .filter(use -> !top(use.getOriginClass()).equals(top(use.getTargetClass())))
                .filter(use -> layer(use.getTargetClass()) >= layer(use.getOriginClass()))
                .map(use -> use.getDescription())
                .toList();

        assertThat(violations).isEmpty();
        assertThat(SOURCE).isNotEmpty().allMatch(type -> layer(type) >= 0, "is in a known package");
    }

    @Test
    void noPackagesFormACycle() {
        slices().matching("io.sluice.(**)").should().beFreeOfCycles().check(SOURCE);
    }

    @Test
    void aProtocolSeesOnlyTheBrokersApi() {
        noClasses()
                .that()
                .resideInAPackage("io.sluice.protocol..")
                .should()
                .dependOnClassesThat(resideInAnyPackage("io.sluice.store..", "io.sluice.broker..")
                        .and(not(resideInAPackage("io.sluice.broker.api"))))
                .check(SOURCE);
        noClasses()
                .that()
                .resideInAPackage("io.sluice.broker.api")
                .should()
                .dependOnClassesThat(resideInAnyPackage("io.sluice.store..", "io.sluice.broker..")
                        .and(not(resideInAPackage("io.sluice.broker.api"))))
                .check(SOURCE);
    }

    @Test
    void onlyTheGrpcProtocolKnowsItsMessagesAndLibraries() {
        noClasses()
                .that()
                .resideOutsideOfPackage("io.sluice.protocol.grpc")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.sluice.generated..", "io.vertx.grpc..", "com.google.protobuf..")
                .check(SOURCE);
    }

    @Test
    void theBrokerKnowsNoFrameAndNoCall() {
        noClasses()
                .that()
                .resideInAPackage("io.sluice.broker..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.sluice.wire.frame..", "io.sluice.wire.call..", "io.sluice.wire.server..")
                .check(SOURCE);
    }

    @Test
    void theClientNeedsNoOptionalDependency() {
        classes()
                .that()
                .resideInAnyPackage("io.sluice.model..", "io.sluice.thread..", "io.sluice.wire..", "io.sluice.client..")
                .and()
                .resideOutsideOfPackages(INTEGRATIONS)
                .should()
                .onlyDependOnClassesThat()
                .resideOutsideOfPackages(
                        "com.fasterxml.jackson.databind..",
                        "com.hazelcast..",
                        "io.vertx.ext..",
                        "io.vertx.micrometer..",
                        "io.micrometer..",
                        "io.opentelemetry..",
                        "ch.qos.logback..",
                        "org.pcollections..",
                        "org.apache..",
                        "software.amazon..",
                        "picocli..")
                .check(SOURCE);
    }

    @Test
    void anIntegrationIsLoadedOnlyByTheApplicationAndUsesNothingThatIsRelocated() {
        noClasses()
                .that()
                .resideOutsideOfPackages(INTEGRATIONS)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(INTEGRATIONS)
                .check(SOURCE);
        noClasses()
                .that()
                .resideInAnyPackage(INTEGRATIONS)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.vertx..", "io.netty..")
                .check(SOURCE);
    }

    @Test
    void theStoreKnowsNoNetworkAndReachesFilesThroughItsDiskAlone() {
        noClasses()
                .that()
                .resideInAPackage("io.sluice.store..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.vertx..", "io.netty.channel..")
                .check(SOURCE);
        noClasses()
                .that()
                .resideInAnyPackage("io.sluice.store..", "io.sluice.catalog..", "io.sluice.broker..")
                .and()
                .resideOutsideOfPackage("io.sluice.store.disk")
                .should()
                .dependOnClassesThat()
                .haveNameMatching(
                        "java\\.nio\\.file\\.Files|java\\.nio\\.channels\\..*|java\\.io\\.(RandomAccess)?File.*")
                .check(SOURCE);
    }

    @Test
    void onlyFourClassesUseTheInternalsOfVertx() {
        noClasses()
                .that()
                .haveNameNotMatching(Connection.class.getName() + ".*|" + Loop.class.getName() + "|"
                        + VertxSpans.class.getName() + ".*|.*\\.Http2Handover.*")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.vertx..internal..", "io.vertx..impl..")
                .check(SOURCE);
    }

    /** The client and an embedded node log through the application's SLF4J, which may be 1.7. */
    @Test
    void nothingUsesTheFluentApiOfSlf4j() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.slf4j.spi", "org.slf4j.event")
                .check(SOURCE);
    }

    @Test
    void everyPackageIsCheckedForNulls() {
        assertThat(SOURCE).allMatch(type -> type.getPackage().isAnnotatedWith(NullMarked.class));
    }

    private static String top(JavaClass type) {
        return type.getPackageName().split("\\.")[2];
    }

    private static int layer(JavaClass type) {
        for (int i = 0; i < LAYERS.size(); i++) {
            if (LAYERS.get(i).contains(top(type))) {
                return i;
            }
        }
        return -1;
    }
}
