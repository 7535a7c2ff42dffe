"""Early warnings from monthly counts of notifications: the rule, its counts and its back-test."""
