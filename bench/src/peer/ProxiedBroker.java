package peer;

import io.grpc.Server;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import java.net.InetSocketAddress;
import org.apache.rocketmq.broker.BrokerController;
import org.apache.rocketmq.broker.BrokerStartup;
import org.apache.rocketmq.proxy.ProxyStartup;
import org.apache.rocketmq.proxy.config.ConfigurationManager;
import org.apache.rocketmq.proxy.config.ProxyConfig;
import org.apache.rocketmq.proxy.grpc.ProxyAndTlsProtocolNegotiator;
import org.apache.rocketmq.proxy.grpc.interceptor.ContextInterceptor;
import org.apache.rocketmq.proxy.grpc.interceptor.GlobalExceptionInterceptor;
import org.apache.rocketmq.proxy.grpc.interceptor.HeaderInterceptor;
import org.apache.rocketmq.proxy.grpc.v2.GrpcMessagingApplication;
import org.apache.rocketmq.proxy.processor.DefaultMessagingProcessor;

/**
 * RocketMQ's proxy in local mode, which runs the broker in its own process and so saves a hop. The stock launcher does
 * the same, but listens on every address.
 */
public final class ProxiedBroker extends ProxyStartup {
    private ProxiedBroker() {}

    /** The arguments are those of the stock launcher. */
    public static void main(String[] args) {
        try {
            initConfiguration(parseCommandLineArgument(args));
            Server server = serve(ConfigurationManager.getProxyConfig());
            System.out.println("proxy boot success");
            server.awaitTermination();
        } catch (Exception e) {
            e.printStackTrace();
            System.exit(1);
        }
    }

    private static Server serve(ProxyConfig config) throws Exception {
        BrokerController broker =
                BrokerStartup.createBrokerController(new String[] {"-c", config.getBrokerConfigPath()});
        DefaultMessagingProcessor processor = DefaultMessagingProcessor.createForLocalMode(broker);
        broker.start();
        processor.start();
        GrpcMessagingApplication service = GrpcMessagingApplication.create(processor);
        service.start();
        return NettyServerBuilder.forAddress(new InetSocketAddress("127.0.0.1", config.getGrpcServerPort()))
                .protocolNegotiator(new ProxyAndTlsProtocolNegotiator())
                .executor(createServerExecutor())
                .maxInboundMessageSize(config.getGrpcMaxInboundMessageSize())
                .addService(service)
                .intercept(new GlobalExceptionInterceptor())
                .intercept(new ContextInterceptor())
                .intercept(new HeaderInterceptor())
                .build()
                .start();
    }
}
