package com.example.shop;

import io.sluice.client.SluiceClient;
import io.sluice.model.Codec;
import io.sluice.model.Message;
import io.smallrye.mutiny.Uni;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import org.jboss.resteasy.reactive.RestResponse;

@Path("/orders")
public class Orders {
    private final SluiceClient client;
    private final Codec<Order> codec;

    Orders(SluiceClient client, Codec<Order> codec) {
        this.client = client;
        this.codec = codec;
    }

    /** Answers once the order is stored. No thread waits meanwhile. */
    @POST
    public Uni<RestResponse<Void>> place(Order order) {
        return client.producer()
                .send(Message.to(Order.TOPIC).key(order.id()).body(order, codec))
                .map(receipt -> RestResponse.accepted());
    }
}
