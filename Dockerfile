# docs/deploy.md says how to run the image.

FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /build
COPY .mvn .mvn
COPY pom.xml .
COPY src/build src/build
COPY src/main src/main
RUN --mount=type=cache,target=/root/.m2 mvn -B -ntp -q -Dmaven.test.skip=true -Dassembly.skipAssembly package

FROM eclipse-temurin:17-jre
RUN groupadd --gid 10001 sluice \
 && useradd --uid 10001 --gid 10001 --no-log-init --no-create-home --home-dir /var/lib/sluice sluice \
 && install -d -o sluice -g sluice /var/lib/sluice
COPY LICENSE /opt/sluice/
COPY bin/sluice deploy/sluice-ready /opt/sluice/bin/
COPY --from=build /build/target/sluice.jar /opt/sluice/lib/
# A class archive halves the time to start. Only the JVM that recorded it can use it.
RUN SLUICE_JAVA_OPTS='-XX:ArchiveClassesAtExit=/opt/sluice/lib/sluice.jsa -Xlog:cds*=off' /opt/sluice/bin/sluice demo

# It listens on every address, so it starts only when SLUICE_ACL_ENABLE or SLUICE_ALLOW_OPEN_ACCESS is true.
# The data is one level down, because the root of a mounted volume may not be the node's to close to others.
# The heap gets 40% of the container's memory. Direct buffers may take as much, and the JVM needs the rest.
ENV PATH=/opt/sluice/bin:$PATH \
    SLUICE_BIND_ADDRESS=0.0.0.0 \
    SLUICE_METRICS_PORT=9464 \
    SLUICE_STORE_PATH_ROOT_DIR=/var/lib/sluice/data \
    SLUICE_JAVA_OPTS=-XX:MaxRAMPercentage=40
USER 10001:10001
WORKDIR /var/lib/sluice
VOLUME /var/lib/sluice

# The name server, four replicas with their VIP channels, the HTTP API, and health and metrics.
EXPOSE 9876 10909-10920 8080 9464

HEALTHCHECK --interval=10s --timeout=5s --start-period=2m CMD ["sluice-ready"]

# The launcher becomes the JVM, which so gets the SIGTERM of "docker stop".
ENTRYPOINT ["sluice"]
CMD ["start"]
