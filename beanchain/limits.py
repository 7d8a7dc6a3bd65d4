"""Bounds on input, all far above real use, so that a runaway is refused quickly."""

QUESTION_CHARACTERS = 2_000
CHAIN_STEPS = 100
CHAIN_FILE_BYTES = 4 * 2**20
EXPRESSION_CHARACTERS = 200_000
EXPRESSION_DEPTH = 40
PIVOT_COLUMNS = 400
FILLED_ROWS = 1_000_000
TABLE_FILE_BYTES = 64 * 2**20
UNPACKED_BYTES = 256 * 2**20  # of a workbook, which is a zip archive
TABLE_CELLS = 20_000_000
XML_DEPTH = 100
MODEL_REPLY_BYTES = 2**20
RESULT_CHARACTERS = 40_000  # of one MCP call; clients cut longer ones without a word
KEPT_RESULTS = 100  # that a later MCP call can build on
