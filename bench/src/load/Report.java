package load;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import load.Usage.Times;
import org.HdrHistogram.Histogram;

/** A run's line of JSON. It uses no JSON library, which could clash with the one that a driver brings. */
final class Report {
    private final Map<String, Object> fields = new LinkedHashMap<>();

    void put(String name, Object value) {
        fields.put(name, value);
    }

    void putLatencies(Histogram micros) {
        if (micros.getTotalCount() > 0) {
            put("p50_ms", micros.getValueAtPercentile(50) / 1e3);
            put("p99_ms", micros.getValueAtPercentile(99) / 1e3);
            put("p999_ms", micros.getValueAtPercentile(99.9) / 1e3);
            put("max_ms", micros.getMaxValue() / 1e3);
        }
    }

    void putRates(long messages, Times spent, Options options, Usage usage) {
        put("seconds", spent.wall());
        put("msg_per_s", Math.round(messages / spent.wall()));
        put("mb_per_s", messages * options.size / 1e6 / spent.wall());
        put("client_cpu_us", spent.client() * 1e6 / messages);
        if (!options.pids.isEmpty()) {
            put("broker_cpu_us", spent.broker() * 1e6 / messages);
            spent.jobs().forEach((job, seconds) -> put(job + "_cpu_us", seconds * 1e6 / messages));
            put("broker_anon_mib", usage.peakAnonKib / 1024);
            put("broker_file_mib", usage.peakFileKib / 1024);
        }
        double cpuSeconds = spent.wall() * Runtime.getRuntime().availableProcessors();
        double otherSeconds = Math.max(0, spent.machine() - spent.broker() - spent.client());
        put("jit_cpu_pct", Math.round(100 * spent.jit() / cpuSeconds));
        put("other_cpu_pct", Math.round(100 * otherSeconds / cpuSeconds));
    }

    String toJson() {
        return json(fields);
    }

    private static String json(Object value) {
        if (value instanceof Map<?, ?> map) {
            return map.entrySet().stream()
                    .map(entry -> json(entry.getKey()) + ":" + json(entry.getValue()))
                    .collect(Collectors.joining(",", "{", "}"));
        }
        if (value instanceof Double number) {
            return Double.isFinite(number) ? rounded(number) : "null";
        }
        return value instanceof String text ? '"' + text.replaceAll("[\"\\\\\\p{Cntrl}]", " ") + '"' : value.toString();
    }

    private static String rounded(double value) {
        return BigDecimal.valueOf(value)
                .setScale(value < 10 ? 3 : 1, RoundingMode.HALF_UP)
                .toPlainString();
    }
}
