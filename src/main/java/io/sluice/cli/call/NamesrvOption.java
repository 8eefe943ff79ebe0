package io.sluice.cli.call;

import io.sluice.client.ClientOptions;
import io.sluice.client.SluiceClient;
import io.sluice.model.ErrorCode;
import io.sluice.model.SluiceException;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The option of every command that works through the Sluice client. */
public final class NamesrvOption {
    @Option(
            names = {"-n", "--namesrv"},
            paramLabel = "HOST:PORT",
            defaultValue = "${env:NAMESRV_ADDR:-127.0.0.1:9876}",
            description = "Name servers, separated by semicolons. Default: NAMESRV_ADDR, or else 127.0.0.1:9876.")
    String addresses = "";

    @Mixin
    CredentialsOption credentials = new CredentialsOption();

    public SluiceClient client() {
        return client(addresses, credentials.read());
    }

    public static SluiceClient client(String nameServers, Credentials credentials) {
        ClientOptions options = ClientOptions.of(nameServers)
                .clientId("sluice-cli-" + ProcessHandle.current().pid());
        return SluiceClient.create(credentials.applyTo(options));
    }

    /** Also fails at once if no name server answers. The client itself would keep trying, as a service should. */
    public static boolean topicExists(SluiceClient client, String topic) {
        try {
            client.route(topic).await().indefinitely();
            return true;
        } catch (SluiceException e) {
            if (e.code() == ErrorCode.NO_SUCH_TOPIC) {
                return false;
            }
            if (e.code() == ErrorCode.UNAVAILABLE) {
                throw new SluiceException(
                        e.code(),
                        e.getMessage() + " Start a node with 'sluice start', or give --namesrv HOST:PORT.",
                        e);
            }
            throw e;
        }
    }
}
