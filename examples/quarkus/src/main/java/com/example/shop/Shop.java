package com.example.shop;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import io.sluice.client.SluiceClient;
import io.sluice.client.jackson.JsonCodec;
import io.sluice.client.micrometer.SluiceMetrics;
import io.sluice.model.Codec;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import org.eclipse.microprofile.config.inject.ConfigProperty;

/** Creates the client and the handler, and closes them with the application. */
class Shop {
    @Produces
    @Singleton
    SluiceClient client(@ConfigProperty(name = "sluice.name-servers") String nameServers) {
        return SluiceClient.create(nameServers);
    }

    @Produces
    @Singleton
    SluiceMetrics metrics(SluiceClient client) {
        return new SluiceMetrics(client);
    }

    @Produces
    @Singleton
    Codec<Order> orderCodec(ObjectMapper mapper) {
        return JsonCodec.of(mapper, Order.class);
    }

    /** An order is acknowledged when the handler returns, and comes again later if it throws. */
    void startBilling(@Observes StartupEvent event, SluiceClient client, Codec<Order> codec, Invoices invoices) {
        client.consumer("billing")
                .subscribe(Order.TOPIC)
                .as(codec)
                .handleBlocking(delivery -> invoices.bill(delivery.value()));
    }

    /** This lets the handler finish its work, so it runs before Quarkus destroys the beans that the handler uses. */
    void close(@Observes ShutdownEvent event, SluiceClient client) {
        client.close();
    }
}
