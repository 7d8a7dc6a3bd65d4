"""How English is written: contractions, signs, abbreviations and the edges of clauses."""

CLAUSE_BOUNDARY = r"""(?ix)
    (?<=[.?!;])\ | [,:]\ | \ -+\ | [()]
  | \ (?=(?:but|so|because|as\ i|since\ i|and\ (?:i\ |we\ )?(?:need|want|wonder))\b)
  | \b(?:wondering|wonder|wants|needs|ask(?:s|ed|ing)(?:\ me)?\ for|to\ know)\ """
CONTRACTED_REMARK = r"\W*\w+'s (?:on|off|out|away|coming|here|due)\b"
POSSESSIVE = "'s"
PLURAL = r"(?is).*(?<!['s])(?<! u)s"
PAST = "ed"
PARTICIPLES = (PAST, "paid", "held")
DEFINITE = r"(?i)\b(?:the|my|our) "
ABBREVIATION = r"\b(?:excl|incl|inc|ex|vs|no|nr|approx|avg|etc|acct|st|dr|mr|mrs|co)$"
SPELLED_OUT = {
    r"-+>|=>|→": " to ",
    r"\b(top|bottom)(?=\d)": r"\1 ",
    r"\b(what|how|where|who|when)'d\b": r"\1 did",
    r"\b(we|they|you)'re\b": r"\1 are",  # or "we're" would be "were"
    r"(?<=\d)'s\b": "",
    r"\b(first|second|third) (and|or|vs) (?:the )?(\w+) quarters?\b": r"\1 quarter \2 \3 quarter",
    r"\bgross (vs|versus|and) (net|take[- ]home) (pay|salary)\b": r"gross \3 \1 \2 \3",
    r"\b(output|input) (and|vs|minus|less) (output|input) (vat|tax)\b": r"\1 \4 \2 \3 \4",
    r"\b(?:money |cash )?in (and|vs|versus) (?:cash )?out\b": r"money in \1 money out",
    r"\bdays late\b": "days overdue",
    r"\b([ie])\.([eg])\.": r"\1 \2",
}
SIGN_WORDS = {
    "&": "and", "+": "plus", "%": "percent", "@": "at", "=": "equals", "#": "no",
    ">": "over", "<": "under", ">=": "at least", "<=": "at most", "≥": "at least", "≤": "at most",
}  # fmt: skip

# A whole text, in lower case and without punctuation, that asks what can be asked.
HELP = (
    r"(?:hi |hello |please )?(?:help(?: me)?|(?:show me |give me )?(?:some )?examples?"
    r"|what (?:else )?can (?:i|we) ask(?: you| about| here)*|what (?:can|do) you do"
    r"|what (?:kinds? of |sorts? of )?questions can (?:i|we|you) (?:ask|answer)"
    r"|how (?:does this work|do i use this))(?: please)?"
)
