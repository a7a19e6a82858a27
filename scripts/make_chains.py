"""Derives the table of chains from OpenStreetMap's name-suggestion-index.

    npm pack name-suggestion-index
    python -m scripts.make_chains name-suggestion-index-VERSION.tgz

A row has a name, as `chain_key` spells it, and its kind. A short name is often a plain word elsewhere, so its row also
has the currencies of the countries in which the chain trades.
"""

import json
import sys
import tarfile
from collections import defaultdict

from ledger_agents.categories.chains import CHAINS_FILE, SHORT_NAME, chain_key
from ledger_agents.categories.merchant_kinds import KINDS

SHORTEST_NAME = 2
EURO = "ad at be bg cy de ee es fi fr fx gr hr ie it lt lu lv mc mt nl pt si sk 150 151 154 155 039 eu"
OTHERS = """us:USD conus:USD gb:GBP ca:CAD au:AUD nz:NZD ch:CHF se:SEK no:NOK dk:DKK pl:PLN cz:CZK hu:HUF ro:RON br:BRL
mx:MXN ar:ARS cl:CLP co:COP in:INR jp:JPY cn:CNY hk:HKD tw:TWD sg:SGD my:MYR th:THB ph:PHP id:IDR kr:KRW za:ZAR tr:TRY
ru:RUB ua:UAH il:ILS ae:AED"""
CURRENCIES = dict.fromkeys(EURO.split(), "EUR") | dict(pair.split(":") for pair in OTHERS.split())
EVERYWHERE = "*"


def currencies(item):
    places = [place for place in item["locationSet"].get("include", []) if isinstance(place, str)]
    if "001" in places:
        return {EVERYWHERE}
    return {CURRENCIES[code] for place in places if (code := place.lower().partition("-")[0]) in CURRENCIES}


def names(item):
    tags = item["tags"]
    return {tags.get(key, "") for key in ("brand", "name", "short_name", "brand:en")} | {*item.get("matchNames", [])}


def main(archive):
    with tarfile.open(archive) as package:
        index = json.load(package.extractfile("package/dist/json/nsi.min.json"))["nsi"]
        version = json.load(package.extractfile("package/package.json"))["version"]
        licence = package.extractfile("package/LICENSE.md").read()
    found = defaultdict(lambda: defaultdict(set))
    for kind in KINDS:
        for name in kind.chains:
            found[chain_key(name)][kind.name].add(EVERYWHERE)
    own = set(found)
    for kind in KINDS:
        for item in (item for tag in kind.osm for item in index.get(f"brands/{tag}", {}).get("items", [])):
            for key in {chain_key(name) for name in names(item)} - own:
                if len(key) >= SHORTEST_NAME and (its := currencies(item)):
                    found[key][kind.name] |= its
    rows = [f"# Derived from name-suggestion-index {version}. See chains.LICENSE.md, and scripts/make_chains.py."]
    for key, kinds in sorted(found.items()):
        if len(kinds) == 1 and len(key) > SHORT_NAME:
            rows.append(f"{key}\t{next(iter(kinds))}")
        else:
            rows.append("\t".join([key, *(f"{kind} {' '.join(sorted(its))}" for kind, its in kinds.items())]))
    CHAINS_FILE.write_text("\n".join(rows) + "\n", encoding="utf-8")
    CHAINS_FILE.with_name("chains.LICENSE.md").write_bytes(licence)


if __name__ == "__main__":
    main(sys.argv[1])
