"""The rules of English phrases. A question is a row of `Phrase`s, in any order.

A symbol in lower case is a category of words.toml, or one that spans.py finds in the text: name,
label, key, text, period, number, currency, mark. The rules are pure, so their order does not
matter. A cost makes a reading give way to one without it.
"""

from beanchain.language import actions as do
from beanchain.language import scopes
from beanchain.language.actions import of_parts
from beanchain.language.chart import Rule
from beanchain.language.senses import Ask, Cue, Prep, Role, Row, Stat, Unit
from beanchain.language.terms import NOUNS

# fmt: off
NAMES = [
    Rule("Name", "name|numbered_series|Search"),
    # tagged oslo; the Oslo trip; the trip to Oslo in 2024
    Rule("Name", "tagged|noun.tag mark.pause? the? label", do.labelled),
    Rule("Name", "tagged|noun.tag label join label", do.labelled),
    Rule("Name", "label noun.tag|tagged|noun.trip", do.labelled),
    Rule("Name", "noun.trip prep.to|prep.in|prep.for? the? label", do.labelled),
    Rule("Name", "label period noun.trip?", do.dated_label, -1),
    Rule("Name", "period label noun.trip?", do.dated_label, -1),
    Rule("Name", "noun.trip prep.to|prep.in label prep.in? period", do.dated_label, -1),
    # no. 1200; starting with 6; the 6000 series; class 6; 6000 to 6999
    Rule("Name", "numero|series name", do.by_number),
    Rule("Name", "starting_with number", do.numbered, -1),
    Rule("Name", "number series", do.series, -1),
    Rule("Name", "account_class number", do.series, -1),
    Rule("Name", "account_number prep.to|since.until account_number", do.numbered, -1),
    Rule("Name", "between account_number join.and account_number", do.numbered),
    # mentioning paint; paint in the description; payees containing oak
    Rule("Search", "text.narration|text.anywhere text", do.searched),
    Rule("Search", "text.narration? text in_text", do.searched),
    Rule("Search", "noun.payee relative? text.narration|text.anywhere text", do.searched, -1),
]

NOUN_PHRASES = [
    # pending 2024 fuel purchases
    Rule("Head", "Name|key|noun|row|measure|blank|days|state|bookkeeping|units|topic"),
    Rule("Head", "stat.total|stat.average|stat.median|stat.share|stat.ratio"),
    Rule("Head", "bank.statement|bank.differing"),
    Rule("Modifier", "Head|period|distinct|individual|gross|net|now|ever|tax|tagged|back.period"),
    Rule("Modifier", "Ly|currency|so_far|verb.open|sign"),
    Rule("Nominal", "Head|unit"),
    Rule("Nominal", "Modifier Nominal", do.compound),
    # repair work; full list; phone and power costs; average bill; above-average bill
    Rule("Nominal", "Name vague"),
    Rule("Nominal", "whole Nominal", do.not_of_a_name),
    Rule("Nominal", "manner Nominal", do.of_the_answer),
    Rule("Nominal", "identified Nominal", do.with_a_name),
    Rule("Nominal", "Name|period|stat.total|stat.average Conjunction Nominal", cost=1),
    Rule("Nominal", "Name and_other Name"),
    Rule("Nominal", "stat.average|stat.median Nominal", do.role(Role.AVERAGED, *NOUNS), -1),
    Rule("Nominal", "bound stat.average Nominal"),
    Rule("Conjunction", "mark.pause? join.and|join.or|join.also", do.last),
    # second largest; three largest; top 3; top 3 dearest; last year's dearest month; three months
    Rule("Top", "nth? extreme whole?"),
    Rule("Top", "nth", do.from_the_first, 2),
    Rule("Top", "number extreme", do.how_many),
    Rule("Top", "extreme number", do.how_many),
    Rule("Top", "extreme.top number? extreme", of_parts(do.how_many, 1, 2)),
    Rule("Ranked", "period|back.period|individual|whole? Top Nominal?", do.ranked),
    Rule("Counted", "number Nominal", do.so_many),
    Rule("Bare", "Nominal|Ranked|Counted"),
    # A determiner needs its noun.
    Rule("the", "the whole"),
    Rule("their", "their whole"),
    Rule("a", "a whole"),
    Rule("Thing", "Bare|Each|period|currency|back|everything|previous|now|ever|so_far"),
    Rule("Thing", "any|all|ask.what"),
    Rule("Thing", "the|their|ourselves Bare|period|previous", do.definite),
    Rule("Thing", "back.thing Bare", do.definite, 1),
    Rule("Thing", "the whole prep.of period", do.last),
    Rule("Thing", "the verb", cost=5),
    Rule("Thing", "the compare Nominal", do.the_greater),
    Rule("Thing", "a Bare"),
    Rule("Thing", "a Nominal", do.grouping(Role.ANY, Unit, Row), -1),
    Rule("Thing", "any prep.of? the? Nominal", of_parts(do.role(Role.ANY), 0, 3), -1),
    Rule("Thing", "all the? Bare", do.role(Role.ALL), -1),
    Rule("Thing", "all|any the? Bare|period"),
    Rule("Things", "Thing|List"),
    Rule("List", "Thing Conjunction Things"),
    Rule("List", "Thing comma List"),
    # So does a preposition, unless it is stranded: "what did we spend most on".
    Rule("Place", "prep Things", do.governed),
    Rule("Place", "by Things", do.under(Prep.BY), 1),
    Rule("Place", "under Things", do.under(Prep.IN), 1),
    Rule("Place", "over Things", do.under(Prep.ACROSS), 1),
    Rule("Place", "about Things", do.concerning, 3),
    Rule("Place", "between the|their? Nominal|Counted", do.across, 2),
    Rule("Place", "per period", do.last),
    Rule("Phrase", "Things|Place"),
    Rule("Phrase", "prep we", do.nothing, 1),
    Rule("Phrase", "stranded", cost=3),
]

SHAPES = [
    # by month and payee; per car; each month; a month; shop by shop; payee by year; monthly
    Rule("Axes", "Nominal"),
    Rule("Axes", "Nominal Conjunction|comma by|per? Axes", of_parts(None, 0, 1, 3)),
    Rule("Phrase", "by the|their? Axes", do.grouping(Role.BY, *NOUNS)),
    Rule("Phrase", "split_by the|their? Axes", do.role(Role.BY)),
    Rule("Phrase", "per Axes", do.grouping(Role.PER)),
    Rule("Each", "each the? Axes", do.grouping(Role.EACH), -1),
    Rule("Each", "every Nominal", do.grouping(Role.EVERY), -1),
    Rule("Each", "each|every the? period", do.grouping(Role.EACH, Cue.PERIOD)),
    Rule("Each", "each|every Nominal", cost=3),
    Rule("Phrase", "a unit", do.grouping(Role.RATE), -2),
    Rule("Phrase", "noun|key|unit|name by noun|key|unit|name", do.one_by_one, -2),
    Rule("Phrase", "noun|key|unit by|cross|versus noun|key|unit", do.crossed, 1),
    Rule("Phrase", "cross Nominal", do.grouping(Role.BY)),
    Rule("Phrase", "breaking Nominal particle.down", of_parts(None, 0, 1), -1),
    Rule("Ly", "ly", do.role(Role.LY)),
    Rule("Phrase", "Ly"),
    Rule("Phrase", "prep.on? a Ly basis", of_parts(None, 2)),
    # which shops; what month; at which
    Rule("Which", "ask.which the|all? Nominal|Counted", do.role(Role.WHICH), -1),
    Rule("Which", "ask.what Nominal|Counted", do.role(Role.WHICH, *NOUNS), -1),
    Rule("Phrase", "Which"),
    Rule("Phrase", "prep Which|ask.which|ask.who|ask.amount", do.governed),
    # how many clients; how many of the bills; the number; how many euros
    Rule("Count", "stat.count the|whole? Nominal", do.role(Role.COUNTED), -1),
    Rule("Count", "stat.count prep.of the? Nominal", of_parts(do.role(Role.COUNTED), 0, 3), -1),
    Rule("Count", "stat.count"),
    Rule("Thing", "the? Top? Count"),
    Rule("Thing", "the numero", of_parts(do.meaning(Stat.COUNT), 1), 1),
    Rule("Phrase", "mark.pause numero", of_parts(do.meaning(Stat.COUNT), 1)),
    Rule("Thing", "stat.count currency", do.meaning(Ask.AMOUNT), -2),
    # a monthly breakdown; the dollar change
    Rule("Layout", "stat.list|stat.running|stat.pivot|stat.breakdown|stat.trend|axis"),
    Rule("Thing", "the|a|whole? manner? Ly? Layout"),
    Rule("Thing", "the|a? currency|stat.share? change|comparison|edge|compare|factor"),
]

AMOUNTS = [
    # $50; twice; three visits
    Rule("Amount", "currency|sign_of_money? number currency?", do.money),
    Rule("Times", "times", do.times),
    Rule("Times", "number Nominal", do.times),
    # over $50; 50 or more; 3 or more visits; between 10 and 20; past the 100 mark; only once
    Rule("Limit", "bound Amount|Times", do.limit),
    Rule("Limit", "Amount|Times postbound", of_parts(do.limit, 1, 0)),
    Rule("Limit", "number postbound Nominal", do.limit_inside),
    Rule("Limit", "between Amount join.and Amount", do.between),
    Rule("Limit", "prep.from? Amount prep.to Amount", do.between),
    Rule("Limit", "bound the Amount threshold", of_parts(do.limit, 0, 2)),
    Rule("Limit", "reaching Amount", do.bounded(">=")),
    Rule("Limit", "up_to Amount", do.bounded("<=")),
    Rule("Limit", "extreme.top Amount", do.topped, 2),
    Rule("Limit", "than Amount|Times", do.bounded("than"), -1),
    Rule("Limit", "times", do.just_so_often, 1),
    Rule("Limit", "only|exactly Times|Amount", do.bounded("=")),
    Rule("Limit", "Times only", of_parts(do.bounded("="), 0)),
    Rule("Thing", "Limit"),
    Rule("Thing", "Limit each", do.of_rows),
    Rule("Thing", "Amount", cost=2),
    # over 60 days old; three times as much as; 10% of
    Rule("Phrase", "bound number unit.day old?", do.age, -2),
    Rule("Factor", "number occasions", do.factor),
    Rule("Factor", "times", do.factor),
    Rule("Phrase", "Factor compare.same|ask.what", cost=-2),
    Rule("Phrase", "number percent prep.of", do.percent_of, 6),
    Rule("Phrase", "as", cost=3),
]

SCOPES = [
    Rule("Choice", "Things|Place|Places"),
    Rule("Places", "Place Conjunction Place|Places"),
    Rule("Narrowing", "Place|Name|Limit|state"),
    Rule("Link", "relative|aux|light|we|verb.paid|verb.spent|verb.got|verb.earned|denominated"),
    Rule("Link", "Link Link"),
    # not at Acme; except the ones that were tagged x; except fuel at Acme; non-fuel
    Rule("not", "without", cost=1),
    Rule("Phrase", "not Link? Choice", scopes.negated),
    Rule("Phrase", "plain_not Choice", scopes.negated),
    Rule("Phrase", "not|plain_not|join.minus Thing Link? now? Narrowing", scopes.narrowed),
    Rule("Phrase", "not Thing Place", scopes.described, 2),
    Rule("Phrase", "without Link? Choice", scopes.without_any, -1),
    Rule("Phrase", "join.minus Things", of_parts(scopes.negated, 1), 3),
    Rule("Phrase", "join.minus List", of_parts(scopes.negated, 1)),
    Rule("Phrase", "since.before the? bookkeeping", of_parts(scopes.negated, 2), -1),
    Rule("Head", "non name|state|key", scopes.non),
    # with fuel left out; leave fuel out; with no payee; without the biggest one
    Rule("Phrase", "prep.with? Things aux? left_out", of_parts(scopes.negated, 1), 1),
    Rule("Phrase", "leave Things particle.out|particle.aside", scopes.negated),
    Rule("Phrase", "leave Things prep.out_of the stat.total|blank", of_parts(scopes.negated, 1)),
    Rule("Phrase", "prep.with? no|not a|any? Nominal", scopes.lacking, -3),
    Rule("Phrase", "missing a|any|their? Nominal", scopes.lacking, -3),
    Rule("Phrase", "not|plain_not|join.minus|join.but the Ranked", scopes.all_but_the_top),
    # wasn't paid by card; neither fuel nor parking. Or the whole sentence is denied.
    Rule("Phrase", "denial Link? Narrowing", scopes.denied, 1),
    Rule("Phrase", "plain_not Link Choice", scopes.denied),
    Rule("Phrase", "denial.passive Things", scopes.denied, 2),
    Rule("Phrase", "neither Choice", scopes.denied),
    Rule("Phrase", "prep.with? no", do.last, 1),
    Rule("Phrase", "denial"),
    Rule("Phrase", "neither", cost=2),
    Rule("Phrase", "bare_not", cost=5),
    # including fuel; fuel included; leave fuel in; not just fuel
    Rule("Phrase", "including Choice", scopes.included),
    Rule("Phrase", "prep.with? Things included", of_parts(scopes.included, 1), 1),
    Rule("Phrase", "leave Things prep.in", of_parts(scopes.included, 1)),
    Rule("Phrase", "plain_not only Choice", of_parts(scopes.included, 2), -1),
    # only at Acme; only the ones tagged x; fuel alone; the only shop
    Rule("Phrase", "only Choice", scopes.only),
    Rule("Phrase", "only Thing Link? Narrowing", scopes.only_those, 1),
    Rule("Phrase", "Thing only|alone", scopes.only, 3),
    Rule("Thing", "the only Nominal", scopes.the_only),
    Rule("Phrase", "only", cost=3),
]

SENTENCES = [
    # Words that carry tense, person or a manner of asking, and nothing that selects or adds up.
    Rule("Phrase", "we|aux|light|stance|courtesy|request|source|ourselves"),
    Rule("Phrase", "prep source|ourselves", do.nothing, 1),
    Rule("Phrase", "noun.account prep.for", do.nothing, 3),
    Rule("Phrase", "as Things", do.last, 1),
    # Words that are a phrase by themselves. Each has a term, which the reading must use.
    Rule("Phrase", "ask|verb|stat|order|join|mark|change|compare|sign|tax|since|bank|beyond"),
    Rule("Phrase", "always|each|lifelong|convert|denominated|roughly|than|bound|between"),
    Rule("Phrase", "versus|claim|inverted|habit|relative|tagged|particle|likewise|ever"),
    Rule("Phrase", "gross|net|individual|distinct|exactly", cost=1),
    Rule("Phrase", "own_transfers|obliged|allotted"),
    # the months in which; my brother says; when did the charges stop
    Rule("Phrase", "prep? relative_word", of_parts(do.relative, 1)),
    Rule("Phrase", "the? speaker hearsay", do.last, -1),
    Rule("Phrase", "hearsay", cost=2),
    Rule("Phrase", "ask.when aux the? Nominal ceasing"),
    Rule("Phrase", "ask.when aux we ceasing"),
    Rule("Phrase", "ordering Amount", cost=-6),
]
# fmt: on

RULES = [*NAMES, *NOUN_PHRASES, *SHAPES, *AMOUNTS, *SCOPES, *SENTENCES]
