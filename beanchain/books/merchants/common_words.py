"""Everyday words that tell what a part of a name is, or that a text is no name at all."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# After a name, these mean one of a chain's kinds of shop.
SHOP_KINDS = _words("""
    stores supermarkets smkts superstore supercenter supercentre wholesale whse express extra local
    metro online
""")
# These also take in its arm in one country.
CHAIN_ARMS = SHOP_KINDS | _words("""
    europe america north na us usa uk gb eu canada australia ireland deutschland france espana
    italia nederland
""")
# These too leave it the same business, but a town's name and one of them may be a shop of its own.
OUTLETS = CHAIN_ARMS | _words("""
    store shop market markets mkt mkts markt supermarket smkt marketplace warehouse city direct
    retail outlet payments sued sud nord dienstleistung clients particuliers kiosk group holdings
    international intl global trip ride order subscription membership
""")

# A line of business. A bank may add one to a short name, but two different ones are two businesses.
TRADES = _words("""
    academy accountants ads agency air airlines airways apotheke architects associates association
    auto automotive bakery bank bar barber beauty beer bistro books boulangerie brewery brewing
    builders building burger butcher cab cable cafe camp capital care catering center centre chemist
    church cinema cleaners cleaning clinic club coffee college communications company construction
    consulting contractors council county credit cycles dairy deli dental dentist department design
    diner district drogerie drug electric electrical electricity electronics energy engineering
    enterprises entertainment equipment estate estates farm farms finance financial fitness florist
    food foods foundation fuel fund furniture garage garden gardens gas grill grocery gym hardware
    health healthcare heating home homes hospital hotel hotels industrial industries inn institute
    insurance internet investments kitchen laboratories labs landscaping laundry law legal library
    life lines liquor loan loans logistics lumber machinery management manufacturing mart media
    medical medicine mobile mortgage motor motors museum mutual network networks office oil optical
    paint pantry parking partners parts pet petrol petroleum pfs pharmacie pharmacy photo pizza
    pizzeria plumbing power press print printing products properties property pub publishing rail
    railway realty rental rentals repair restaurant roasters roofing salon school security service
    services society software solutions spa sports station storage studio studios supplies supply
    sushi systems tavern tax taxi tech technologies technology telecom theater theatre timber tire
    tires tool tools trading transit transport travel trust tyres union university utilities utility
    vet veterinary water wine wines wireless works yoga
""")

# After a brand, these mean a business of its own, even if the books put both in one account.
DIVISIONS = _words("""
    eats web prime cloud music video play pay plus one fresh games workspace drive freight pension
    foundation trust pta alumni jr sr junior senior ii iii
""")

# Other words that banks often shorten.
OFTEN_SHORTENED = _words("""
    american avenue borough brothers central community corporation federal general government
    limited mountain municipal national regional road saint square street united valley
""")

# The number after one of these is a part of the name, however long it is.
NUMBERED = _words("""
    studio flat unit apt apartment suite room lot plot pier route highway local troop pack post
    district ward channel club lodge class of customer client member tenant payee vendor supplier
    merchant shop employee donor patient student account acct fund loan mortgage policy contract job
    project visa mastercard savings sav checking
""")

# An account with one of these in its name takes anything, so sharing it shows nothing.
CATCH_ALL_ACCOUNTS = (
    "uncategori",
    "unclassified",
    "unknown",
    "unsorted",
    "suspense",
    "fixme",
    "todo",
)

# A narration that begins with one of these tells what happened, and not with whom.
ACTIONS = _words("""
    accrue accrued adjust adjustment atm autopay balance balances borrowed bought buy close closing
    contribution convert correction depreciation dividend dividends exchange from gave got interest
    move moved opening paid pay payment purchase received refund reimbursement reinvest repaid
    repayment return returned reversal sale sell sent sold split to transfer withdraw withdrawal
    xfer deposit invoice a an my our for
""")

# What people note down in place of a name.
NOTES = _words("""
    allowance and annual at bill bills birthday bonus bread breakfast brunch bus car card cash
    charge charges checking childcare christmas clothes clothing daily day dinner doctor donation
    drinks dues eating expenses fare fee fees flight flights flowers for fortnightly from fruit fun
    gift gifts groceries haircut holiday house household in income lunch maintenance meal meals milk
    misc money month monthly movie movies new night of on order out overdraft paycheck payday
    payment payroll pension phone postage premium present quarterly refund rent repairs salary
    savings shoes shopping snack snacks stationery stuff subs subscription takeaway takeout taxes
    tea thank the ticket tickets tip to top train transfer trip up vacation wages week weekend
    weekly with year yearly you january february march april may june july august september october
    november december settlement paycheque einkauf gehalt miete essen courses loyer salaire
    早饭 午饭 晚饭 早餐 午餐 晚餐 工资 房租 转账 还款 买菜 打车 停车 加油 水电费 给料 家賃 昼食 夕食
""")
