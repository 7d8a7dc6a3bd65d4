"""English: its words, rules, spelling and periods, and the wordings that settle close calls."""
