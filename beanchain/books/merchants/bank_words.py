"""What banks and payment processors write around a name. All of it is in folded form."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _phrases(text: str) -> frozenset[tuple[str, ...]]:
    return frozenset(tuple(phrase.split()) for phrase in text.split(","))


# Openings that say that a card paid, so that the party is a business and a town may follow it.
CARD_OPENINGS = _phrases("""
    pos, eftpos, checkcard, chkcard, chk card, check card, debit card, credit card, dbt crd, card
    purchase, card payment, card transaction, contactless, point of sale, visa debit, visa purchase,
    visa dda pur, dda purchase, debit purchase, pin purchase, retail purchase, purchase authorized
    on, purchase return authorized on, recurring payment authorized on, interac purchase, idp
    purchase, mastercard debit, debit mastercard, aplpay, gglpay, apple pay, google pay,
    kartenzahlung, girocard, karteneinsatz, kartenumsatz, paiement par carte, paiement cb, paiement
    carte, achat cb, facture carte, carte du, compra en, compra tarjeta, pago en, compra cartao,
    pagamento pos, betaalautomaat, bea betaalpas, kortkop, varekjop
""")
OTHER_OPENINGS = _phrases("""
    ach, corporate ach, sepa, bacs, chaps, bgc, fpo, fpi, bpay, osko, payid, zelle, quickpay, neft,
    imps, direct debit, direct credit, direct deposit, direct dep, standing order, faster payment,
    faster payments, bill payment, bill pay, online payment, online transfer, online banking, bank
    giro credit, bank credit, bank transfer, wire transfer, wire in, wire out, incoming wire,
    electronic deposit, electronic withdrawal, external deposit, external withdrawal, automated
    credit, payment to, payment from, payment received, transfer to, transfer from, preauthorized,
    pre authorized, preauthorised, pre auth, recurring payment, recurring debit, recurring check
    card, interac, etransfer, e transfer, send e tfr, e tfr, internet banking, lastschrift,
    basislastschrift, folgelastschrift, erstlastschrift, uberweisung, ueberweisung, dauerauftrag,
    gutschrift, prlv, prelevement, virement, vir inst, incasso, overboeking, transferencia, adeudo,
    bonifico, addebito, reversal, sepa lastschrift, sepa basislastschrift, sepa uberweisung, sepa
    ueberweisung, sepa dauerauftrag, sepa gutschrift, sepa credit transfer
""")
# Openings only in capitals: "So Good Bakery" begins with a word, "SO A SMITH" with a code.
CAPITAL_CARD_OPENINGS = _words("cb carte vis visa purchase compra achat sp sq tst")
CAPITAL_OPENINGS = _words("""
    so sto dd ddr tfr trf eft pad vir upi pix payment pmt debit refund recurring check chq cheque
    chk deposit withdrawal transfer xfer recibo
""")
# Words that go on with an opening, but are no opening by themselves.
OPENING_TAILS = _words("""
    to from at on by with via for du an von aan payment payments purchase purch pur debit withdrawal
    deposit return refund recurring received receipt sent transfer trans transaction pmt pymt wdl wd
    dr cr websingle inst xfer echeck iat ref no nr number recu emis authorized pending merchandise
    verifybank acctverify
""")
# These also begin names, as in "SEPA CREDIT ACME", so they go on with only some openings.
TAILS_ONLY_AFTER = {
    "credit": _words("ach card pos eft"),
    "card": _words("debit check credit visa"),
}
# Words that are an opening when a reference, "PMT" or the like follows them.
BANKING = _words("""
    invoice inv order receipt ref reference check cheque chq card bank banking online web internet
    mobile electronic remote branch counter credit debit payment purchase transfer deposit
    withdrawal transaction txn posting bill misc miscellaneous international foreign domestic wire
    funds pos paid automatic auto scheduled instant return refund rechnung facture zahlung paiement
""")

# Marks that stand before a star and the shop's name.
PROCESSORS = _words("""
    sq squ sqc tst sp pp paypal in int py pay sumup zettle iz izettle ztl crv curve stripe wpy wepay
    clv cko fs dri 2co paddle paddlenet gumroad klarna afterpay dd ic ls blt bt eb act amz cke mol
    mollie ccv nya sml smp zlr lsp dnh mp pag ebanx payu venmo gocardless toast
""")
# Payees that only carry the money, so that the narration may name the shop.
WALLETS = _words(
    "paypal venmo klarna afterpay sumup zettle alipay cashapp 支付宝 财付通 微信支付 微信"
)

# The name is over at the first of these in bank text.
ENDINGS = _words("""
    ach ppd ccd pos pmt pmts pymt pymts pymnt pymnts autopay epay epayment billpay edi ref reference
    trace conf confirmation indn mandate mandat mandatsref eref mref iban bic ech inv invoice
    rechnung facture xfer echeck iat acctverify verifybank sagt dankt mktp mktpl mktplace
""")
# These are dropped only from the end: "PAYROLL" also stands inside names.
LAST_WORDS = _words("""
    payroll salary wages payment payments payout transfer deposit dep dir directdep debit purchase
    refund recurring bill so sto dd ddr bgc fpo fpi cr dr on com www card and of sale cashout
""")
# These only say what the number after them is.
NUMBER_LABELS = _words("store stores str shop branch fil filiale no nr whse card")
LEGAL_FORMS = _words("""
    inc incorporated llc llp pllc ltd limited plc corp corporation gmbh mbh ohg gbr sarl sasu eurl
    srl pty ltda ltee pte nfp cic sca
""")
# Legal forms that are also words or initials, and so count only at the end.
SHORT_LEGAL_FORMS = _words("co company cie lp ag kg ug se ev eg sa sas sl bv nv ab oy aps ооо")
MALE_TITLES = _words("mr herr")
TITLES = MALE_TITLES | _words("mrs ms miss mx frau mme mlle")
MONTHS = _words("jan feb mar apr may jun jul aug sep sept oct nov dec")

REGIONS = _words("""
    ak az ar ca ct fl ga il ia ks ky mi mn ms mo mt ne nv nh nj nm ny nc nd oh ri sd tn tx ut vt va
    wa wv wi wy bc mb nb nl ns pe qc sk nsw vic qld tas
""")
# Codes that are also words or titles, as in "A SMITH MD".
DOUBTFUL_REGIONS = _words("al co dc de hi id in la ma md me ok on or pa sc ab sa nt act")
COUNTRIES = _words("us usa uk gb gbr au aus can ie irl fr fra deu nld eu nz")
TOWN_STARTS = _words(
    "san santa los las la el new fort ft st saint north south east west port mount"
)
TOWN_ENDS = _words("city park hills heights falls springs beach grove brook ridge creek forks view")
DOMAIN_ENDS = _words("com net org io co uk de fr ca au nz eu nl es it ie ch app ai tv us cn jp")

# In scripts without spaces these are matched as text, not as words.
WALLET_PREFIXES = tuple(
    "支付宝 支付寶 财付通 微信支付 京东支付 美团支付 云闪付 银联 消费 振込 カード".split()
)
UNSPACED_LEGAL_FORMS = (
    "股份有限公司 有限责任公司 有限公司 株式会社 有限会社 合同会社 (株) (有) 주식회사 (주)".split()
)
BRANCH_ENDS = ("店", "分行", "支行", "分公司", "营业厅", "점")
# Kinds of business that end like a branch: bookshop, hotel, restaurant, chemist and so on.
NOT_BRANCH_ENDS = tuple(
    "书店 書店 酒店 饭店 飯店 药店 商店 花店 便利店 水果店 理发店 美发店 咖啡店 喫茶店".split()
)
