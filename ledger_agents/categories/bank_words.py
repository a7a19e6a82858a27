"""The words that banks and payment services put before a name, spelt as `history.text.gist` gives them."""

_OPENING = """
pos visa mastercard maestro debit checkcard chkcard contactless recurring ach sepa purchase ecom eftpos interac upi imps
neft kartenzahlung lastschrift folgelastschrift girocard elv dauerauftrag gutschrift debitk paiement cb prlv prelevement
achat compra pago tarj recibo adeudo pagamento acquisto betaling betaalautomaat bea incasso kortkop kortkjop varekjop
dankort autogiro zakup platnosc карта sq tst sumup zettle izettle iz ztl crv gpay applepay
"""
_FOLLOWING = """
card credit bill payment payments pymt by direct standing online electronic faster pending zelle authorized authorised
on at of via order withdrawal deposit transaction issued ref orig co name othpg othpos nr nets dbt crd karte kauf
einkauf zahlung bei carte par du facture en con compras tarjeta movil cartao presso carta addebito pin pas nota karta
sp pp paypal
"""
OPENING_WORDS = frozenset(_OPENING.split())
"""No name begins with one of these. The other words are the bank's only in twos: CARD PAYMENT, but not CARD FACTORY."""

LINKING_WORDS = frozenset({"to", "from", "an", "von", "vers", "naar", "till", "fran"})
"""They say which way money went, so the name comes after them."""

_NAME_OPENERS = """
the on off in at of my our big little old new great good golden grand royal happy lucky wild red green blue black white
silver north south east west zum zur der die das le la les au chez el los il
"""
NAME_OPENERS = frozenset(_NAME_OPENERS.split())
"""Shops' names often have one of these before another word: BIG APPLE BAGELS."""

BANK_WORDS = OPENING_WORDS | LINKING_WORDS | frozenset(_FOLLOWING.split())
