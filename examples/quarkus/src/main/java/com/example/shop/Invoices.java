package com.example.shop;

import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A real shop would keep these in its database. */
@Path("/invoices")
public class Invoices {
    private final Map<String, Long> centsByOrder = new ConcurrentHashMap<>();

    /** A message may come twice, so billing an order again changes nothing. */
    void bill(Order order) {
        centsByOrder.putIfAbsent(order.id(), order.cents());
    }

    @GET
    public Map<String, Long> all() {
        return Map.copyOf(centsByOrder);
    }
}
