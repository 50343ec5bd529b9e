"""A git revision as a baseline."""
