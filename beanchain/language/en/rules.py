"""The rules of English phrases. A question is a row of `Phrase`s, in any order.

A symbol in lower case is a key of words.toml, or its part before the dot, or one that spans.py
finds in the text: name, label, key, text, period, number, currency, mark. The rules are pure, so
their order does not matter. A cost makes a reading give way to one without it.
"""

from beanchain.language import actions as do
from beanchain.language.chart import Rule
from beanchain.language.senses import Ask, Cue, Prep, Role, Row, Stat, Unit
from beanchain.language.terms import NOUNS

# fmt: off
NAMES = [
    Rule("Name", "name|numbered_series"),
    Rule("Name", "tagged|noun.tag mark.pause? the? label", do.labelled),
    Rule("Name", "tagged|noun.tag label join label", do.labelled),
    Rule("Name", "label noun.tag|tagged|noun.trip", do.labelled),
    Rule("Name", "noun.trip prep.to|prep.in|prep.for? the? label", do.labelled),
    Rule("Name", "label period noun.trip?", do.dated_label, -1),
    Rule("Name", "period label noun.trip?", do.dated_label, -1),
    Rule("Name", "noun.trip prep.to|prep.in label prep.in? period", do.dated_label, -1),
    Rule("Name", "numero|series name", do.by_number),
    Rule("Name", "starting_with number", do.numbered, -1),
    Rule("Name", "number series", do.series, -1),
    Rule("Name", "account_class number", do.series, -1),
    Rule("Name", "account_number prep.to|since.until account_number", do.numbered, -1),
    Rule("Name", "between account_number join.and account_number", do.numbered),
    Rule("Name", "Search"),
    Rule("Search", "text.narration|text.anywhere text", do.searched),
    Rule("Search", "text.narration? text in_text", do.searched),
    Rule("Search", "noun.payee relative? text.narration|text.anywhere text", do.searched, -1),
]

NOUN_PHRASES = [
    Rule("Head", "Name|key|noun|row|measure|blank|stat.total|stat.average|stat.median|currency"),
    Rule("Head", "days|state|bookkeeping|units|directive|bank.statement|bank.differing|stat.share|stat.ratio"),
    Rule("Modifier", "Head|period|distinct|individual|gross|net|now|ever|tax|whole|back.period"),
    Rule("Modifier", "Ly|so_far|verb.open|together|sign"),
    Rule("Nominal", "Head|unit"),
    Rule("Nominal", "Modifier Nominal", do.compound),
    Rule("Nominal", "Name|period|stat.total|stat.average Conjunction Nominal", cost=1),
    Rule("Nominal", "stat.average|stat.median Nominal", do.role(Role.AVERAGED, *NOUNS), -1),
    Rule("Ly", "ly", do.role(Role.LY)),
    Rule("Conjunction", "mark.pause? join.and|join.or|join.also", do.last),

    Rule("Top", "nth? extreme"),
    Rule("Top", "number extreme", do.how_many),
    Rule("Top", "extreme number", do.how_many),
    Rule("Top", "extreme.top number? extreme", lambda _, n, end: do.how_many(n, end)),
    Rule("Ranked", "period|back.period|individual|whole? Top Nominal?", do.ranked),
    Rule("Counted", "number Nominal", do.how_many),
    Rule("Bare", "Nominal|Ranked|Counted"),
    Rule("Thing", "Bare|period|back|everything|previous|now|ever|so_far|any|all|ask.what"),
    Rule("Thing", "the|their Bare|period|previous", do.definite),
    Rule("Thing", "back.thing Bare", cost=1),
    Rule("Thing", "a Bare"),
    Rule("Thing", "a Nominal", do.grouping(Role.ANY, Unit, Row), -1),
    Rule("Thing", "any prep.of? the? Nominal", lambda a, _, __, n: do.role(Role.ANY)(a, n), -1),
    Rule("Thing", "all the? Bare", do.role(Role.ALL), -1),
    Rule("Thing", "all|any the? Bare|period"),
    Rule("Thing", "Each"),
    Rule("Things", "Thing"),
    Rule("Things", "List"),
    Rule("List", "Thing Conjunction Things"),
    Rule("List", "Thing mark.pause List"),
    Rule("Place", "prep Things", do.governed),
    Rule("Place", "by Things", do.under(Prep.BY), 1),
    Rule("Place", "under Things", do.under(Prep.IN), 1),
    Rule("Place", "over Things", do.under(Prep.ACROSS), 1),
    Rule("Phrase", "Things|Place"),
    Rule("Phrase", "prep we", do.nothing, 1),
    Rule("Phrase", "stranded", cost=3),
    Rule("Thing", "the verb|numero", do.after_the, 1),
]

SHAPES = [
    Rule("Axes", "Nominal"),
    Rule("Axes", "Nominal Conjunction|mark.pause by|per? Axes", lambda a, j, _, b: a + j + b),
    Rule("Phrase", "by the|their? Axes", do.grouping(Role.BY, *NOUNS)),
    Rule("Phrase", "split_by the|their? Axes", do.grouping(Role.BY)),
    Rule("Phrase", "per Axes", do.grouping(Role.PER)),
    Rule("Each", "each the? Axes", do.grouping(Role.EACH), -1),
    Rule("Each", "every Nominal", do.grouping(Role.EVERY), -1),
    Rule("Each", "each|every the? period", do.grouping(Role.EACH, Cue.PERIOD)),
    Rule("Each", "each|every Nominal", do.meaning(Cue.ALL), 1),
    Rule("Phrase", "a unit", do.grouping(Role.RATE), -2),
    Rule("Phrase", "noun|key|unit|name by noun|key|unit|name", do.one_by_one, -2),
    Rule("Phrase", "noun|key|unit by|cross|versus noun|key|unit", do.crossed, -1),
    Rule("Phrase", "cross Nominal", do.grouping(Role.BY)),
    Rule("Phrase", "Ly"),
    Rule("Which", "ask.which the|all? Nominal|Counted", do.role(Role.WHICH), -1),
    Rule("Which", "ask.what Nominal|Counted", do.role(Role.WHICH, *NOUNS), -1),
    Rule("Phrase", "Which"),
    Rule("Phrase", "prep Which|ask.which|ask.who|ask.amount", do.governed),
    Rule("Count", "stat.count the? Nominal", do.role(Role.COUNTED), -1),
    Rule("Count", "stat.count prep.of the? Nominal", lambda c, _, __, n: do.role(Role.COUNTED)(c, n), -1),
    Rule("Count", "stat.count"),
    Rule("Thing", "the? Count"),
    Rule("Thing", "the? Top Count"),
    Rule("Thing", "the|a? stat.list|stat.running|stat.pivot|stat.breakdown|stat.trend|axis|report"),
    Rule("Thing", "the|a? change|comparison|edge|compare|factor"),
    Rule("Phrase", "stat.count currency", do.meaning(Ask.AMOUNT), -2),
    Rule("Phrase", "numero", do.meaning(Stat.COUNT), 4),
]

AMOUNTS = [
    Rule("Amount", "currency? number currency?", do.money),
    Rule("Times", "times", do.times),
    Rule("Times", "number Nominal", do.times),
    Rule("Limit", "bound Amount|Times", do.limit),
    Rule("Limit", "Amount|Times postbound", do.limit_after),
    Rule("Limit", "number postbound Nominal", lambda n, b, noun: (t := do.times(n, noun)) and do.limit(b, t)),
    Rule("Limit", "between Amount join.and Amount", do.between),
    Rule("Limit", "prep.from? Amount prep.to Amount", do.between),
    Rule("Limit", "up_to Amount", do.bounded("<=")),
    Rule("Limit", "extreme.top Amount", do.bounded(">"), 2),
    Rule("Limit", "than Amount|Times", do.bounded("than"), -1),
    Rule("Limit", "times", lambda count: do.bounded("=")(do.times(count)), 1),
    Rule("Limit", "only|exactly Times|Amount", do.bounded("=")),
    Rule("Limit", "Times only", lambda count, _: do.bounded("=")(count)),
    Rule("Thing", "Limit"),
    Rule("Thing", "Amount", cost=2),
    Rule("Thing", "Limit each", do.of_rows),
    Rule("Phrase", "bound number unit.day old?", do.age, -2),
    Rule("Factor", "number occasions", do.factor),
    Rule("Factor", "times", do.factor),
    Rule("Phrase", "Factor compare.same|ask.what", cost=-2),
    Rule("Phrase", "number percent prep.of", do.percent_of, 6),
    Rule("Phrase", "as", do.meaning(Cue.THAN), 3),
]

NEGATION = [
    Rule("Choice", "Things|Place|Places"),
    Rule("Places", "Place Conjunction Place|Places"),
    Rule("Link", "relative|aux|light|we|verb.paid|verb.spent|verb.got|verb.earned|denominated"),
    Rule("Link", "Link Link"),
    Rule("Phrase", "not|plain_not Link? Choice", do.negated),
    Rule("Phrase", "not|plain_not Thing Link? Place|Name|Limit|state", do.narrowed_and_negated),
    Rule("Phrase", "not Thing Place", do.described_and_negated, 2),
    Rule("Phrase", "join.minus Things", do.negated_after, 1),
    Rule("Phrase", "prep.with? Things aux? left_out", lambda _, things, *__: do.negated(things), 1),
    Rule("Phrase", "leave Things particle.out|particle.aside", do.negated),
    Rule("Phrase", "leave Things prep.in", lambda _, things, __: do.included(things)),
    Rule("Phrase", "denial Link? Place|Name|Limit|state", do.denied, 1),
    Rule("Phrase", "prep.with? no|not a|any? Nominal", do.lacking, -1),
    Rule("Phrase", "no", do.meaning(Cue.DENIAL), 1),
    Rule("Phrase", "denial"),
    Rule("Phrase", "bare_not", cost=5),
    Rule("Phrase", "including Choice", do.included),
    Rule("Phrase", "prep.with? Things included", lambda _, things, __: do.included(things), 1),
    Rule("Phrase", "plain_not only Choice", lambda _, __, choice: do.included(choice), -1),
    Rule("Phrase", "only Choice", do.only),
    Rule("Phrase", "only Thing Link? Place|Name|Limit|state", do.only, 1),
    Rule("Phrase", "Thing only", do.only, 1),
    Rule("Phrase", "only", cost=3),
    Rule("Modifier", "non name|state|key", do.non),
    Rule("Head", "non name|state|key", do.non),
]

SENTENCES = [
    # Words that carry tense, person or a manner of asking, and nothing that selects or adds up.
    Rule("Phrase", "we|aux|light|stance|courtesy|request|source|ourselves"),
    Rule("Phrase", "prep source|ourselves", do.nothing, 1),
    Rule("Phrase", "as Things", do.last, 1),
    Rule("Phrase", "a Ly basis", lambda _, ly, __: ly),
    Rule("Phrase", "prep.on a Ly basis", lambda _, __, ly, ___: ly),
    Rule("Phrase", "ask|verb|stat|order|join|mark|change|compare|sign|tax|since|bank|beyond"),
    Rule("Phrase", "always|each|together|lifelong|convert|denominated|roughly|than|bound|between"),
    Rule("Phrase", "versus|claim|inverted|habit|relative|tagged|particle|takes|likewise|ever"),
    Rule("Phrase", "gross|net|individual|distinct|exactly", cost=1),
    Rule("Phrase", "relative_word", do.relative),
    Rule("Phrase", "prep relative_word", lambda _, word: do.relative(word)),
    Rule("Phrase", "the? speaker hearsay", lambda *parts: do.meaning(Cue.CLAIM)(parts[-1]), -1),
    Rule("Phrase", "hearsay", do.meaning(Cue.CLAIM), 2),
]
# fmt: on

RULES = [*NAMES, *NOUN_PHRASES, *SHAPES, *AMOUNTS, *NEGATION, *SENTENCES]
