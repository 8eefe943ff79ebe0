package com.example.shop;

import io.sluice.client.SluiceClient;
import io.sluice.model.Codec;
import io.sluice.model.Message;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
class Orders {
    private final SluiceClient client;
    private final Codec<Order> codec;

    Orders(SluiceClient client, Codec<Order> codec) {
        this.client = client;
        this.codec = codec;
    }

    /** Answers once the order is stored. */
    @PostMapping("/orders")
    @ResponseStatus(HttpStatus.ACCEPTED)
    void place(@RequestBody Order order) {
        client.producer().sendAndAwait(Message.to(Order.TOPIC).key(order.id()).body(order, codec));
    }
}
