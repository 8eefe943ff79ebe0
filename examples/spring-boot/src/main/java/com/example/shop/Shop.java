package com.example.shop;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.sluice.client.RunningHandler;
import io.sluice.client.SluiceClient;
import io.sluice.client.jackson.JsonCodec;
import io.sluice.client.micrometer.SluiceMetrics;
import io.sluice.model.Codec;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

/** Spring closes these beans with the application: first the handler, which may finish its work, then the client. */
@SpringBootApplication
public class Shop {
    public static void main(String[] args) {
        SpringApplication.run(Shop.class, args);
    }

    @Bean
    SluiceClient client(@Value("${sluice.name-servers}") String nameServers) {
        return SluiceClient.create(nameServers);
    }

    @Bean
    SluiceMetrics sluiceMetrics(SluiceClient client) {
        return new SluiceMetrics(client);
    }

    @Bean
    Codec<Order> orderCodec(ObjectMapper mapper) {
        return JsonCodec.of(mapper, Order.class);
    }

    /** An order is acknowledged when the handler returns, and comes again later if it throws. */
    @Bean
    RunningHandler billing(SluiceClient client, Codec<Order> codec, Invoices invoices) {
        return client.consumer("billing")
                .subscribe(Order.TOPIC)
                .as(codec)
                .handleBlocking(delivery -> invoices.bill(delivery.value()));
    }
}
