"""Times prediction against its baselines."""
