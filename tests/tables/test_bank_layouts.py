"""The same four movements, laid out as banks in several countries export them."""
# ruff: noqa: E501

from datetime import date
from decimal import Decimal

import pytest

from beanchain.tables import read_statement

MOVEMENTS = [
    (date(2025, 3, 3), "bakery", Decimal("-4.40")),
    (date(2025, 3, 14), "wages", Decimal("2500")),
    (date(2025, 3, 14), "landlord", Decimal("-1250")),
    (date(2025, 3, 28), "garage", Decimal("-61.07")),
]
OPENING, CLOSING = Decimal("1000"), Decimal("2184.53")

# Each layout has its currency (if it names one), whether it gives balances, and its text.
LAYOUTS = {
    "us, summary block and a balance row": (None, True, """\
Description,,Summary Amt.
Beginning balance as of 03/01/2025,,"1,000.00"
Total credits,,"2,500.00"
Total debits,,"-1,315.47"
Ending balance as of 03/31/2025,,"2,184.53"

Date,Description,Amount,Running Bal.
03/01/2025,Beginning balance as of 03/01/2025,,"1,000.00"
03/03/2025,"BAKERY 12","-4.40","995.60"
03/14/2025,"WAGES DES:DIRECT DEP","2,500.00","3,495.60"
03/14/2025,"LANDLORD","-1,250.00","2,245.60"
03/28/2025,"GARAGE","-61.07","2,184.53"
"""),
    "us, no header": (None, False, """\
"03/28/2025","-61.07","*","","GARAGE PURCHASE AUTHORIZED ON 03/27"
"03/14/2025","-1250.00","*","1042","LANDLORD CHECK"
"03/14/2025","2500.00","*","","WAGES"
"03/03/2025","-4.40","*","","BAKERY"
"""),
    "us, a trailing separator and a line with no balance yet": (None, True, """\
Details,Posting Date,Description,Amount,Type,Balance,Check or Slip #
DEBIT,03/28/2025,"GARAGE",-61.07,DEBIT_CARD, ,,
CHECK,03/14/2025,"LANDLORD",-1250.00,CHECK_PAID,2245.60,1042,
CREDIT,03/14/2025,"WAGES",2500.00,ACH_CREDIT,3495.60,,
DEBIT,03/03/2025,"BAKERY",-4.40,DEBIT_CARD,995.60,,
"""),
    "us, unsigned with a type": (None, True, """\
Account Number,Transaction Description,Transaction Date,Transaction Type,Transaction Amount,Balance
4417,Garage,03/28/25,Debit,61.07,2184.53
4417,Landlord,03/14/25,Debit,1250,2245.6
4417,Wages,03/14/25,Credit,2500,3495.6
4417,Bakery,03/03/25,Debit,4.4,995.6
"""),
    "us, dollar signs, brackets and a status": ("$", True, """\
"Date","Status","Type","CheckNumber","Description","Withdrawal","Deposit","RunningBalance"
"03/30/2025","Pending","VISA","","CINEMA","$9.00","",""
"03/28/2025","Posted","VISA","","GARAGE","($61.07)","","$2,184.53"
"03/14/2025","Posted","CHECK","1042","LANDLORD","($1,250.00)","","$2,245.60"
"03/14/2025","Posted","ACH","","WAGES","","$2,500.00","$3,495.60"
"03/03/2025","Posted","VISA","","BAKERY","($4.40)","","$995.60"
"""),
    "card, two dates, debit and credit": (None, False, """\
Transaction Date,Posted Date,Card No.,Description,Category,Debit,Credit
2025-03-28,2025-03-29,4417,GARAGE,Gas/Automotive,61.07,
2025-03-14,2025-03-15,4417,LANDLORD,Other,1250.00,
2025-03-14,2025-03-14,4417,WAGES,Payment/Credit,,2500.00
2025-03-03,2025-03-05,4417,BAKERY,Dining,4.40,
"""),
    "card, credits negative in their own column": (None, False, """\
Status,Date,Description,Debit,Credit,Member Name
Cleared,03/28/2025,"GARAGE",61.07,,A HOLDER
Cleared,03/14/2025,"LANDLORD",1250.00,,A HOLDER
Cleared,03/14/2025,"WAGES",,-2500.00,A HOLDER
Cleared,03/03/2025,"BAKERY",4.40,,A HOLDER
"""),
    "card, charges positive with a type": ("USD", False, """\
Transaction Date,Clearing Date,Description,Merchant,Category,Type,Amount (USD),Purchased By
03/28/2025,03/29/2025,"GARAGE 1 MAIN ST","Garage","Gas","Purchase","61.07","A Holder"
03/14/2025,03/15/2025,"LANDLORD","Landlord","Other","Purchase","1250.00","A Holder"
03/14/2025,03/14/2025,"WAGES","Wages","Payment","Payment","-2500.00","A Holder"
03/03/2025,03/04/2025,"BAKERY","Bakery","Food","Purchase","4.40","A Holder"
"""),
    "card, only credits marked": (None, False, """\
Date,Transaction details,Foreign amount,Amount
03 Mar 25,BAKERY,5.10 USD,4.40
14 Mar 25,WAGES,,"2,500.00 CR"
14 Mar 25,LANDLORD,,"1,250.00"
28 Mar 25,GARAGE,,61.07
"""),
    "uk, pounds and an available balance": ("GBP", True, """\
"Account Name:","Everyday ****12345"
"Account Balance:","£9,184.53"
"Available Balance: ","£9,684.53"

"Date","Transaction type","Description","Paid out","Paid in","Balance"
"03 Mar 2025","Contactless Payment","BAKERY","£4.40","","£995.60"
"14 Mar 2025","Bank credit","WAGES","","£2500.00","£3495.60"
"14 Mar 2025","Standing order","LANDLORD","£1250.00","","£2245.60"
"28 Mar 2025","Visa purchase","GARAGE","£61.07","","£2184.53"
"""),
    "uk, sort code and account number": (None, True, """\
Transaction Date,Transaction Type,Sort Code,Account Number,Transaction Description,Debit Amount,Credit Amount,Balance,
28/03/2025,DEB,'11-22-33,01234567,GARAGE,61.07,,2184.53
14/03/2025,SO,'11-22-33,01234567,LANDLORD,1250.00,,2245.60
14/03/2025,BGC,'11-22-33,01234567,WAGES,,2500.00,3495.60
03/03/2025,DEB,'11-22-33,01234567,BAKERY,4.40,,995.60
"""),
    "uk, commas in an unquoted last column": (None, False, """\
Number,Date,Account,Amount,Subcategory,Memo
 ,28/03/2025,20-11-22 10203040,-61.07,PAYMENT,GARAGE, HIGH ST   ON 27 MAR
 ,14/03/2025,20-11-22 10203040,-1250.00,DIRECTDEBIT,LANDLORD
 ,14/03/2025,20-11-22 10203040,2500.00,DIRECTDEP,WAGES
 ,03/03/2025,20-11-22 10203040,-4.40,PAYMENT,BAKERY
"""),
    "uk, as printed: one date and one balance a day": (None, True, """\
Date,Details,Money out,Money in,Balance
01 Mar 2025,BALANCE BROUGHT FORWARD,,,"1,000.00"
03 Mar 2025,BAKERY,4.40,,995.60
14 Mar 2025,WAGES,,"2,500.00",
,LANDLORD,"1,250.00",,"2,245.60"
,FLAT 2,,,
28 Mar 2025,GARAGE,61.07,,"2,184.53"
31 Mar 2025,BALANCE CARRIED FORWARD,,,"2,184.53"
,Totals,"1,315.47","2,500.00",
"""),
    "app bank, local amounts beside its own": ("GBP", False, """\
Transaction ID,Date,Time,Type,Name,Emoji,Category,Amount,Currency,Local amount,Local currency,Notes and #tags,Description,Money Out,Money In
tx_1,03/03/2025,08:10:00,Card payment,Bakery,,Eating out,-4.40,GBP,-5.10,EUR,,BAKERY PARIS,-4.40,
tx_2,14/03/2025,01:00:00,Bacs,Wages,,Income,2500.00,GBP,2500.00,GBP,,,,2500.00
tx_3,14/03/2025,02:00:00,Faster payment,Landlord,,Bills,-1250.00,GBP,-1250.00,GBP,,,-1250.00,
tx_4,28/03/2025,17:30:00,Card payment,Garage,,Transport,-61.07,GBP,-61.07,GBP,,,-61.07,
"""),
    "app bank, fees apart and a reverted line": ("EUR", True, """\
Type,Product,Started Date,Completed Date,Description,Amount,Fee,Currency,State,Balance
CARD_PAYMENT,Current,2025-03-03 08:10:00,2025-03-04 10:00:00,Bakery,-4.40,0.00,EUR,COMPLETED,995.60
TOPUP,Current,2025-03-14 01:00:00,2025-03-14 01:00:01,Wages,2500.00,0.00,EUR,COMPLETED,3495.60
TRANSFER,Current,2025-03-14 02:00:00,2025-03-14 02:00:01,Landlord,-1248.00,2.00,EUR,COMPLETED,2245.60
CARD_PAYMENT,Current,2025-03-20 09:00:00,,Hotel,-1.00,0.00,EUR,REVERTED,
CARD_PAYMENT,Current,2025-03-28 17:30:00,2025-03-29 09:00:00,Garage,-61.07,0.00,EUR,COMPLETED,2184.53
"""),
    "payment service, gross, fee and net": ("USD", True, """\
"Date","Time","TimeZone","Name","Type","Status","Currency","Gross","Fee","Net","Balance"
"03/03/2025","08:10:00","PST","Bakery","Payment","Completed","USD","-4.40","0.00","-4.40","995.60"
"03/14/2025","08:10:00","PST","Wages","Payment","Completed","USD","2,575.00","-75.00","2,500.00","3,495.60"
"03/14/2025","09:10:00","PST","Landlord","Payment","Completed","USD","-1,250.00","0.00","-1,250.00","2,245.60"
"03/28/2025","08:10:00","PST","Garage","Payment","Completed","USD","-61.07","0.00","-61.07","2,184.53"
"""),
    "australia, no header but a balance": (None, True, """\
28/03/2025,"-61.07","GARAGE","+2184.53"
14/03/2025,"-1250.00","LANDLORD","+2245.60"
14/03/2025,"+2500.00","WAGES","+3495.60"
03/03/2025,"-4.40","BAKERY","+995.60"
"""),
    "canada, no header, debit and credit": (None, True, """\
03/03/2025,BAKERY,4.40,,995.60
03/14/2025,WAGES,,2500.00,3495.60
03/14/2025,LANDLORD,1250.00,,2245.60
03/28/2025,GARAGE,61.07,,2184.53
"""),
    "canada, a column for each currency": ("CAD", False, """\
"Account Type","Account Number","Transaction Date","Cheque Number","Description 1","Description 2","CAD$","USD$"
Chequing,01234-5678901,3/3/2025,,"BAKERY","",-4.40,,
Chequing,01234-5678901,3/14/2025,,"DEPOSIT","WAGES",2500.00,,
Chequing,01234-5678901,3/14/2025,1042,"LANDLORD","",-1250.00,,
Chequing,01234-5678901,3/28/2025,,"GARAGE","",-61.07,,
"""),
    "germany, savings bank": ("EUR", False, """\
"Auftragskonto";"Buchungstag";"Valutadatum";"Buchungstext";"Verwendungszweck";"Lastschrift Ursprungsbetrag";"Beguenstigter/Zahlungspflichtiger";"Kontonummer/IBAN";"Betrag";"Waehrung";"Info"
"DE01";"31.03.25";"31.03.25";"KARTE";"";"";"Kino";"DE05";"-9,00";"EUR";"Umsatz vorgemerkt"
"DE01";"28.03.25";"28.03.25";"KARTE";"2025-03-27T17:30";"";"Garage";"DE04";"-61,07";"EUR";"Umsatz gebucht"
"DE01";"14.03.25";"14.03.25";"DAUERAUFTRAG";"Miete";"";"Landlord";"DE03";"-1250,00";"EUR";"Umsatz gebucht"
"DE01";"14.03.25";"14.03.25";"LOHN";"März";"";"Wages";"DE02";"2500,00";"EUR";"Umsatz gebucht"
"DE01";"03.03.25";"03.03.25";"KARTE";"";"";"Bakery";"DE06";"-4,40";"EUR";"Umsatz gebucht"
"""),
    "germany, payer and payee, and a dated balance": ("EUR", "closing", """\
"Girokonto";"DE01 0000 0000"
"Zeitraum:";"01.03.2025 - 31.03.2025"
"Kontostand vom 31.03.2025:";"2.184,53 €"
""
"Buchungsdatum";"Wertstellung";"Status";"Zahlungspflichtige*r";"Zahlungsempfänger*in";"Verwendungszweck";"Umsatztyp";"IBAN";"Betrag (€)"
"28.03.25";"28.03.25";"Gebucht";"Inhaber";"Garage";"VISA";"Ausgang";"DE04";"-61,07"
"14.03.25";"14.03.25";"Gebucht";"Inhaber";"Landlord";"Miete";"Ausgang";"DE03";"-1.250"
"14.03.25";"14.03.25";"Gebucht";"Wages";"Inhaber";"März";"Eingang";"DE02";"2.500"
"03.03.25";"03.03.25";"Gebucht";"Inhaber";"Bakery";"VISA";"Ausgang";"DE06";"-4,4"
"""),
    "germany, balance before amount, and today's balance on top": ("EUR", True, """\
Umsatzanzeige;Datei erstellt am: 19.04.2025 10:12

IBAN;DE01 0000 0000
Zeitraum;01.03.2025 - 31.03.2025
Saldo;7.777,77;EUR

In der CSV-Datei finden Sie alle bereits gebuchten Umsätze, nicht aber die vorgemerkten.

Buchung;Wertstellungsdatum;Auftraggeber/Empfänger;Buchungstext;Verwendungszweck;Saldo;Währung;Betrag;Währung
28.03.2025;28.03.2025;Garage;Lastschrift;Tanken;2.184,53;EUR;-61,07;EUR
14.03.2025;14.03.2025;Landlord;Dauerauftrag;Miete;2.245,60;EUR;-1.250,00;EUR
14.03.2025;14.03.2025;Wages;Gehalt/Rente;März;3.495,60;EUR;2.500,00;EUR
03.03.2025;03.03.2025;Bakery;Lastschrift;;995,60;EUR;-4,40;EUR
"""),
    "germany, S and H in an unnamed column, balances last": ("EUR", True, """\
"Buchungstag";"Valuta";"Empfänger/Zahlungspflichtiger";"Vorgang/Verwendungszweck";"Währung";"Umsatz";" "
"28.03.2025";"28.03.2025";"Garage";"KARTE
Tanken";"EUR";"61,07";"S"
"14.03.2025";"14.03.2025";"Landlord";"Miete";"EUR";"1.250,00";"S"
"14.03.2025";"14.03.2025";"Wages";"März";"EUR";"2.500,00";"H"
"03.03.2025";"03.03.2025";"Bakery";"KARTE";"EUR";"4,40";"S"

"31.03.2025";;;"Endsaldo";"EUR";"2.184,53";"H"
"01.03.2025";;;"Anfangssaldo";"EUR";"1.000,00";"H"
"""),
    "germany, new balance above and old balance below": ("EUR", True, """\
;
"Umsätze Girokonto";"Zeitraum: 30 Tage";
"Neuer Kontostand";"2.184,53 EUR";

"Buchungstag";"Wertstellung (Valuta)";"Vorgang";"Buchungstext";"Umsatz in EUR";
"offen";"--";"Kartenverfügung";"Kino";"-9,00";
"28.03.2025";"28.03.2025";"Lastschrift / Belastung";"Auftraggeber: Garage";"-61,07";
"14.03.2025";"14.03.2025";"Übertrag / Überweisung";"Empfänger: Landlord";"-1.250,00";
"14.03.2025";"14.03.2025";"Übertrag / Überweisung";"Auftraggeber: Wages";"2.500,00";
"03.03.2025";"03.03.2025";"Lastschrift / Belastung";"Auftraggeber: Bakery";"-4,40";

"Alter Kontostand";"1.000,00 EUR";
"""),
    "germany, last balance above and balance below": ("EUR", True, """\
Umsätze Konto (00);;;Kundennummer: 123 4567890
01.03.2025 - 31.03.2025
Letzter Kontostand;;;;1.000,00;EUR
Vorgemerkte und noch nicht gebuchte Umsätze sind nicht Bestandteil dieser Übersicht.
Buchungstag;Wert;Umsatzart;Begünstigter / Auftraggeber;Verwendungszweck;Betrag;Soll;Haben;Währung
03.03.2025;03.03.2025;"Karte";Bakery;;;-4,40;;EUR
14.03.2025;14.03.2025;"Gutschrift";Wages;März;;;2.500,00;EUR
14.03.2025;14.03.2025;"Dauerauftrag";Landlord;Miete;;-1.250,00;;EUR
28.03.2025;28.03.2025;"Karte";Garage;;;-61,07;;EUR
Kontostand;31.03.2025;;;2.184,53;EUR
"""),
    "switzerland, apostrophes and spreadsheet wrappers": ("CHF", True, """\
Datum von:;="01.03.2025"
Datum bis:;="31.03.2025"
Konto:;="CH0000000000"
Währung:;="CHF"

Buchungsdatum;Avisierungstext;Gutschrift in CHF;Lastschrift in CHF;Valuta;Saldo in CHF
28.03.2025;"KAUF GARAGE";;-61.07;28.03.2025;2'184.53
14.03.2025;"AUFTRAG LANDLORD";;-1'250.-;14.03.2025;2’245.60
14.03.2025;"GIRO WAGES";2'500.00;;14.03.2025;
03.03.2025;"KAUF BAKERY";;-4.40;03.03.2025;995.60

Disclaimer:
Dies ist kein durch die Bank erstelltes Dokument, und sie haftet nicht dafür.
"""),
    "switzerland, a collective order with its parts": ("CHF", True, """\
Anfangssaldo:;1000.00;
Schlusssaldo:;2184.53;
Bewertet in:;CHF;
Anzahl Transaktionen in diesem Zeitraum:;4;

Abschlussdatum;Abschlusszeit;Buchungsdatum;Valutadatum;Währung;Belastung;Gutschrift;Einzelbetrag;Saldo;Beschreibung1;Beschreibung2;
2025-03-28;17:30:00;2025-03-28;2025-03-28;CHF;-61.07;;;2184.53;"Garage;Bern";Debitkarte;
2025-03-14;;2025-03-14;2025-03-14;CHF;-1250.00;;;2245.60;Landlord;Sammelauftrag;
;;;;CHF;;;-1200.00;;Miete;;
;;;;CHF;;;-50.00;;Parkplatz;;
2025-03-14;;2025-03-14;2025-03-14;CHF;;2500.00;;3495.60;Wages;Lohn;
2025-03-03;08:10:00;2025-03-03;2025-03-03;CHF;-4.40;;;995.60;Bakery;Debitkarte;
"""),
    "switzerland, one column for both directions": (None, True, """\
IBAN;Booked At;Text;Credit/Debit Amount;Balance;Valuta Date
CH00;2025-03-03 00:00:00.0;Einkauf Bakery;-4.4;995.6;2025-03-03 00:00:00.0
CH00;2025-03-14 00:00:00.0;Gutschrift Wages;2500;3495.6;2025-03-14 00:00:00.0
CH00;2025-03-14 00:00:00.0;Auftrag Landlord;-1250;2245.6;2025-03-14 00:00:00.0
CH00;2025-03-28 00:00:00.0;Einkauf Garage;-61.07;2184.53;2025-03-28 00:00:00.0
"""),
    "france, spaces in numbers and a label over several lines": ("EUR", "closing", """\
Téléchargement du 02/04/2025;

Compte de Dépôt n° 00000000000;
Solde au 31/03/2025 2 184,53 €

Liste des opérations du compte entre le 01/03/2025 et le 31/03/2025;

Date;Libellé;Débit euros;Crédit euros;
28/03/2025;"PAIEMENT PAR CARTE
GARAGE 27/03

";61,07;;
14/03/2025;"PRELEVEMENT LANDLORD";1 250,00;;
14/03/2025;"VIREMENT WAGES";;2\u202f500,00;
03/03/2025;"PAIEMENT PAR CARTE BAKERY";4,40;;
"""),
    "france, the same balance on every line": (None, False, """\
dateOp;dateVal;label;category;supplierFound;amount;comment;accountNum;accountLabel;accountbalance
2025-03-28;2025-03-28;"CARTE GARAGE";"Auto";garage;-61,07;;00040;COMPTE;7777.77
2025-03-14;2025-03-14;"PRLV LANDLORD";"Logement";;"-1 250,00";;00040;COMPTE;7777.77
2025-03-14;2025-03-14;"VIR WAGES";"Revenus";;"2 500,00";;00040;COMPTE;7777.77
2025-03-03;2025-03-03;"CARTE BAKERY";"Vie";bakery;-4,40;;00040;COMPTE;7777.77
"""),
    "france, euros beside francs": ("EUR", False, """\
Numéro Compte   ;0000000X000
Compte tenu en  ;euros
Date            ;02/04/2025
Solde (EUROS)   ;7777,77
Solde (FRANCS)  ;51018,83

Date;Libellé;Montant(EUROS);Montant(FRANCS)
28/03/2025;"ACHAT CB GARAGE";-61,07;-400,59
14/03/2025;"PRELEVEMENT LANDLORD";-1250,00;-8199,46
14/03/2025;"VIREMENT WAGES";2500,00;16398,93
03/03/2025;"ACHAT CB BAKERY";-4,40;-28,86
"""),
    "spain, empty first column": ("EUR", True, """\
;Últimos movimientos;;;;;;
;Fecha de generación del informe: 02/04/2025;;;;;;
;F.Valor;Fecha;Concepto;Movimiento;Importe;Divisa;Disponible
;28/03/2025;28/03/2025;Garage;Pago con tarjeta;-61,07;EUR;2.184,53
;14/03/2025;14/03/2025;Landlord;Alquiler;-1.250,00;EUR;2.245,60
;13/03/2025;14/03/2025;Wages;Nómina;2.500,00;EUR;3.495,60
;03/03/2025;03/03/2025;Bakery;Pago con tarjeta;-4,40;EUR;995,60
"""),
    "spain, month names and trailing minus": ("EUR", True, """\
Saldo inicial|Saldo final
1.000,00 €|2.184,53 €

FECHA OPERACIÓN|CONCEPTO|IMPORTE EUR
3 de marzo de 2025|BAKERY|4,40-
14 de marzo de 2025|WAGES|2.500,00
14 de marzo de 2025|LANDLORD|1.250,00-
28 de marzo de 2025|GARAGE|61,07-
Total||1.184,53
"""),
    "netherlands, af and bij": ("EUR", True, """\
"Datum","Naam / Omschrijving","Rekening","Tegenrekening","Code","Af Bij","Bedrag (EUR)","Mutatiesoort","Mededelingen","Saldo na mutatie","Tag"
"20250328","Garage","NL01","","BA","Af","61,07","Betaalautomaat","Pasvolgnr: 001","2184,53",""
"20250314","Landlord","NL01","NL03","IC","Af","1250,00","Incasso","Huur","2245,60",""
"20250314","Wages","NL01","NL02","OV","Bij","2500,00","Overschrijving","Maart","3495,60",""
"20250303","Bakery","NL01","","BA","Af","4,40","Betaalautomaat","Pasvolgnr: 001","995,60",""
"""),
    "netherlands, plus signs and an original amount": ("EUR", True, """\
"IBAN/BBAN","Munt","Volgnr","Datum","Rentedatum","Bedrag","Saldo na trn","Naam tegenpartij","Omschrijving-1","Omschrijving-2","Oorspr bedrag","Oorspr munt"
"NL01","EUR","000000000000000101","2025-03-03","2025-03-03","-4,40","+995,60","Bakery"," ","","5,10","USD"
"NL01","EUR","000000000000000102","2025-03-14","2025-03-14","+2500,00","+3495,60","Wages","Maart","","",""
"NL01","EUR","000000000000000103","2025-03-14","2025-03-14","-1250,00","+2245,60","Landlord","Huur","","",""
"NL01","EUR","000000000000000104","2025-03-28","2025-03-28","-61,07","+2184,53","Garage"," ","","",""
"""),
    "netherlands, no header, balances before and after": ("EUR", True, """\
123456789\tEUR\t20250303\t1000,00\t995,60\t20250303\t-4,40\tBEA, Betaalpas  Bakery,PAS123
123456789\tEUR\t20250314\t995,60\t3495,60\t20250314\t2500,00\tSEPA Overboeking  Wages
123456789\tEUR\t20250314\t3495,60\t2245,60\t20250314\t-1250,00\tSEPA Incasso  Landlord
123456789\tEUR\t20250328\t2245,60\t2184,53\t20250328\t-61,07\tBEA, Betaalpas  Garage,PAS123
"""),
    "headings in an unknown language": (None, True, """\
Bokföringsdag;Specifikation;Belopp;Behållning
2025-03-28;Garage;-61,07;2 184,53
2025-03-14;Landlord;-1 250,00;2 245,60
2025-03-14;Wages;2 500,00;3 495,60
2025-03-03;Bakery;-4,40;995,60
"""),
    "a day's lines shuffled, and a total with no label": (None, True, """\
Date,Payee,Amount,Balance
2025-03-03,Bakery,-4.40,995.60
2025-03-14,Landlord,-1250.00,2245.60
2025-03-14,Wages,2500.00,3495.60
2025-03-28,Garage,-61.07,2184.53
,,1184.53,
"""),
    "several totals and balances below": (None, True, """\
Date,Narrative,Debit,Credit
14-Mar-2025,Wages,0.00,2500.00
03-Mar-2025,Bakery,4.40,0.00
28-Mar-2025,Garage,61.07,0.00
14-Mar-2025,Landlord,1250.00,0.00
31-Mar-2025,Total,1315.47,2500.00
Closing balance,,,2184.53
Opening balance,,,1000.00
Available balance,,,2684.53
Number of transactions,,4,
"""),
}  # fmt: skip


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_layout_is_read_with_no_settings(layout, tmp_path):
    currency, balances, text = LAYOUTS[layout]
    path = tmp_path / "statement.csv"
    path.write_text(text, encoding="utf-8")
    statement = read_statement(path)
    lines = sorted(statement.lines, key=lambda line: (line.date, -line.amount))
    assert [(line.date, line.amount) for line in lines] == [(d, a) for d, _, a in MOVEMENTS]
    for line, (_, name, _) in zip(lines, MOVEMENTS, strict=True):
        assert name in line.description.lower()
    assert statement.currency == currency
    assert statement.opening == (OPENING if balances is True else None)
    assert statement.closing == (CLOSING if balances else None)
    assert (statement.faults, statement.warnings) == ((), ())
