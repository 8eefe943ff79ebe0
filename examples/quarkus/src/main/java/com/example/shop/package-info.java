/** A shop that takes orders over HTTP, and bills them through a topic. */
@NullMarked
package com.example.shop;

import org.jspecify.annotations.NullMarked;
