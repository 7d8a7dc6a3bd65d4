"""Patterns in the words of a period. The periods themselves are read by `beanchain.periods`."""

TODAY = "today"
YEAR = r"\d{4}|'\d\d|(?:this|last) year"
NAMES_A_YEAR = (
    r"\d{4}|'\d\d|[./-]\d\d$|\b(?:year|yr|last|this|past|next|ago|today|yesterday|ytd|fy\d*)\b"
)
RANGE = r"(?:from |between )?(.+?) (?:to|and) (.+)"
OPEN_START = r"(?:through|thru) (.+)"
OPEN_ENDED = r"(?:since|after|before|until)\b"
THE_ONE_BEFORE = r"(?:previous|preceding|prior) (month|quarter|week)"
AGO = r"\w+ \w+ ago"
LAST_YEAR = "last year"
THIS_PART_OF_A_YEAR = r"this (?:week|month|quarter)"
THE_PRESENT = r"(?:today|this \w+)$"
QUARTER_BY_ITS_MONTH = r"(?:the )?(march|june|september|december) quarter"
THE_LAST_ONE = r"last (week|month|quarter|year)"
ARTICLE = r"(?i)^the "
LAST_DAYS = r"last (\d{1,3}) days"
BARE_END = r"end \d{4}$"
THE_END_OF = (
    r"(?:the )?(?:(?:very )?(?:end|close)(?: of)?|(?:year|month|quarter)[ -]end(?: of| in)?) (.+)"
)
AFTER = r"after "
