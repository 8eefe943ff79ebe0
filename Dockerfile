# docker build -t sluice .
# docker run -v sluice-data:/var/lib/sluice -e SLUICE_BROKER_IP1=127.0.0.1 \
#   -p 127.0.0.1:9876:9876 -p 127.0.0.1:10909:10909 -p 127.0.0.1:10911:10911 -p 127.0.0.1:8080:8080 sluice
#
# Clients ask the name server where the broker is, and then connect to that address. By default it is the container's
# own, which only its neighbours can reach. For others, set brokerIP1 (SLUICE_BROKER_IP1) to the address at which they
# reach this host, and publish listenPort under the same number.
#
# No port asks for a login, so publish them only to networks that you trust.

FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /build
COPY .mvn .mvn
COPY pom.xml .
COPY src/main src/main
RUN mvn -B -ntp -q -Dmaven.test.skip=true package

FROM eclipse-temurin:17-jre
RUN groupadd --gid 10001 sluice \
 && useradd --uid 10001 --gid 10001 --no-create-home --home-dir /var/lib/sluice sluice \
 && install -d -o sluice -g sluice /var/lib/sluice
COPY LICENSE /opt/sluice/
COPY bin/sluice /opt/sluice/bin/
COPY --from=build /build/target/sluice.jar /opt/sluice/target/

ENV PATH=/opt/sluice/bin:$PATH \
    SLUICE_BIND_ADDRESS=0.0.0.0 \
    SLUICE_STORE_PATH_ROOT_DIR=/var/lib/sluice
USER 10001:10001
WORKDIR /var/lib/sluice
VOLUME /var/lib/sluice

# The name server, the VIP channel, the broker and the HTTP API.
EXPOSE 9876 10909 10911 8080

# The launcher becomes the JVM, which so gets the SIGTERM of "docker stop".
ENTRYPOINT ["sluice"]
CMD ["start"]
