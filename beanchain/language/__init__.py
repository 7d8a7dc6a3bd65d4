"""Words to queries.

    text ─▶ spans ─▶ chart, with the rules in en/ ─▶ parses ─▶ meaning/ ─▶ readings, best first

No word is deleted: it has a place in a parse and a use in the query, or there is no reading.
"""
