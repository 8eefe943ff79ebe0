package io.sluice.churn;

/** The groups of the churn test. Every member is in each group that takes its kind. */
enum Team {
    MIXED(true, false),
    MIXED_ORDERED(true, true),
    SLUICE(false, false),
    SLUICE_ORDERED(false, true);

    final boolean takesStock;
    final boolean ordered;

    Team(boolean takesStock, boolean ordered) {
        this.takesStock = takesStock;
        this.ordered = ordered;
    }
}
