package com.example.shop;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** A real shop would keep these in its database. */
@RestController
class Invoices {
    private final Map<String, Long> centsByOrder = new ConcurrentHashMap<>();

    /** A message may come twice, so billing an order again changes nothing. */
    void bill(Order order) {
        centsByOrder.putIfAbsent(order.id(), order.cents());
    }

    @GetMapping("/invoices")
    Map<String, Long> all() {
        return Map.copyOf(centsByOrder);
    }
}
