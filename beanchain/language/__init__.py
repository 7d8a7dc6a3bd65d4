"""Words to queries."""
