"""Tells the kind of a broker's event from its words, in a statement's rows and in a ledger's account names."""

import re
from functools import lru_cache

from ledger_agents.history.text import plain

# Each alternative is the start of a word or phrase, without accents. Of two that start together, the earlier wins.
_WORDS = {
    "other": r"merger|spin ?off|exercis|assign|expir|tender|rights|return of cap|name change|symbol change|conversion"
    r"|sell short|short sale|sold short|(?:buy|sell) to (?:open|close|cover)|you (?:bought|sold) (?:opening|closing)"
    r"|(?:bought|sold) to (?:open|close|cover)|[bs]t[oc]$|reorg|derivative$"
    r"|takeover|fusion|umtausch|abspaltung|ausubung|bezugsrecht|verfall|scission|exercice|echange|escision",
    "exchange": r"forex|fx (?:credit|debit|deposit|withdrawal|exchange)|currency (?:exchange|conversion)"
    r"|valuta ?(?:credit|debit)|wahrungswechsel|operation de change"
    r"|(?:ingreso |retirada )?cambio de divisa|(?:credito|levantamento) de divisa",
    "tax": r"(?:div\w*|interest|foreign|nra|federal|backup|income|capital gains?) (?:tax|withh)|tax(?:es|e)?\b|withh"
    r"|wht\b|\w*steuer|kest\b|soli\b|solidarit|impot|retenue|prelevements? (?:soc|forf|fisc)|\w*belasting|retencion"
    r"|impuesto|ritenut|rit\b|impost[ao]|\w*skatt|podatek|stamp",
    "reinvest": r"(?:div\w* |interest |income )?re ?inve?s|drip\b|wiederanl|reinvers|herbeleg|remploi",
    "split": r"(?:stock |reverse |forward |aktien)?split|spl\b|division|regroupement|splitsing|frazionament|desdobl",
    "sweep": r"sweep",
    "distribution": r"(?:long term |short term |lt |st )?cap(?:ital)? gain|cg ?(?:long|short)",
    "buy": r"^b$|buy|bought|purchase|(?:wertpapier|fonds)?kauf|sparplan"
    r"|achat|souscription|compra(?!vend)|acquist|aankoop|koop|kop(?:t)?\b|kjop|kob\b|kupno"
    r"|suscripcion|exchange in",
    "sell": r"^s$|sell|sold|sale\b|redemption|redeem|matur|(?:cash )?in lieu(?! of div)"
    r"|(?:wertpapier|fonds)?verkauf|tilgung|vente"
    r"|rimborso|rachat|cession|venta|vendita|venda|verkoop|salj|salt\b|salg|sprzeda|exchange out",
    "dividend": r"divid|divs?\b|distribution|ausschutt|ertrag|utdelning|utbytte|udbytte|dywidend",
    "interest": r"interest|int\b|coupon|\w*zins|kupon|interet|interes|cedol[ae]|rente\b|ranta|juros|odsetki",
    "fee": r"fees?\b|commiss|charges?\b|expense\b|\w*gebuhr|\w*entgelt|provision|\w*kosten|spesen|frais"
    r"|droits de garde|courtage|comision|comisso|spese|\w*avgift|oplata",
    "withdrawal": r"withdraw|wdl\b|funds paid|auszahlung|entnahme|retrait|retirada|prelievo|opname|uttag|wyplata"
    r"|onttrekking",
    "deposit": r"deposit|dep\b|contribution|funds received|subscription|top up|einzahlung|einlage|versement|ingreso"
    r"|versamento|storting|insattning|wplata",
    "transfer": r"transfer|journal|acat|wire\b|deliver|\w*ubertrag|uberweisung|einbuchung|ausbuchung|einlieferung"
    r"|auslieferung|virement|traspaso|bonifico",
}
_KINDS = re.compile(r"\b(?:" + "|".join(f"(?P<{kind}>{words})" for kind, words in _WORDS.items()) + ")")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_LETTERS = str.maketrans("øł", "ol")


def words_of(text: str) -> str:
    """Returns the text's words in lower case, without accents or punctuation, and with camel case split."""
    return " ".join(re.findall(r"[^\W_]+", plain(_HUMP.sub(" ", text)).translate(_LETTERS)))


@lru_cache(maxsize=4096)
def kinds_in(text: str) -> tuple[str, ...]:
    """Returns the kinds that the text names, in its order. The first counts most: a fund's name may follow it."""
    return tuple(str(found.lastgroup) for found in _KINDS.finditer(words_of(text)))
