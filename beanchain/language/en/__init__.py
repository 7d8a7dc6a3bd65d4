"""English: its words (words.toml), its rules (rules.py) and its spelling (spelling.py)."""
