package com.example.shop;

public record Order(String id, long cents) {
    static final String TOPIC = "orders";
}
