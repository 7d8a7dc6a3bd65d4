"""From words to this ledger's accounts, payees, tags, metadata, commodities and narrations."""
