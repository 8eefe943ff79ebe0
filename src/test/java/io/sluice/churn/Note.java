package io.sluice.churn;

/** A message's body: the queue that it was sent to, and its number there, from 0. */
record Note(int queue, int number) {
    static Note parse(String text) {
        String[] parts = text.split("/");
        return new Note(Integer.parseInt(parts[0]), Integer.parseInt(parts[1]));
    }

    /** Some fail at their first attempt, so that retries are under way at every step. */
    boolean failsAt(int attempt) {
        return attempt == 1 && (number + queue) % 40 == 0;
    }

    @Override
    public String toString() {
        return queue + "/" + number;
    }
}
