"""Words that tell a line of business, so that a shop never seen before is tied to its kind and to accounts' names.

A word that ends in `-` stands for all that begin so. Spelling is that of `history.text.gist`: lower case, no accents.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ledger_agents.categories.arrays import Array

MERCHANT_KINDS = (
    "grocer- supermar- supermerc- superstore market foods food bakery baker- butcher- produce deli lebensmittel "
    "backerei boulangerie epicerie alimenta- boodschappen",
    "restaur- ristorante dining diner grill- pizz- burger- sushi bistro- brasserie trattoria taqueria taco- kitchen "
    "eatery eating eats takeaway takeout kebab- noodle- ramen thai curry chicken steak- bbq sandwich- cater- meal- "
    "lunch- dinner- hospitality food gaststatte imbiss",
    "coffee- cafe- caffe espresso roaster- donut- tea kaffee",
    "bar pub tavern- brew- beer wine- liquor- spirits alcohol drinks getranke",
    "fuel- gas gasoline petro- diesel oil tankstelle tanken carburant- benzin-",
    "parking- park garage carpark parkhaus parken stationnement",
    "taxi- cab cabs limo- rideshare shuttle transit metro rail- train trains bus tram ferry toll- fare- transport- "
    "bahn verkehr-",
    "air airline- airway- airfare- flight- aviation flug-",
    "hotel- motel- inn suites resort- lodge lodging hostel- accommodat- accomodat- unterkunft hebergement",
    "auto automotive motor- car cars tire- tyre- truck- vehicle- mechanic- collision kfz",
    "wash washes carwash laundr- cleaner- cleaning janitor- reinigung",
    "pharma- chemist drug- apotheke apotheek farmacia medicine- prescription-",
    "medical clinic- hospital dental dentist- doctor- physio- optic- health- arzt- zahnarzt- praxis",
    "hardware lumber timber tool- diy paint- plumb- fastener- repair- maintenance baumarkt bricolage",
    "garden- nursery landscap- florist- flower- blumen",
    "cloth- apparel fashion- shoe- footwear outfitter- boutique uniform- wear menswear kleidung vetements",
    "book books bookshop bookstore bookseller- publish- press magazine- newspaper- buch- bucher librairie",
    "cinema- theatre- theater- movie- museum- concert- ticket- bowling zoo leisure entertain- kino",
    "gym fitness yoga pilates sport- climbing swim-",
    "salon barber- hair- beauty spa nails friseur coiffure",
    "pet pets vet vets veterinar- animal- tierarzt",
    "insur- assurance- versicherung- verzekering- seguro-",
    "electric electricity power energy hydro water utilit- strom stadtwerke",
    "phone- telephone- mobile wireless telecom- cellular internet broadband telefon-",
    "software hosting cloud domain- computer- electronics digital",
    "office stationer- print- copy paper ink buro-",
    "post postal postage courier- shipping freight porto",
    "school- college- universit- tuition academy course- training education- institute schule",
    "conference- seminar- symposium congress expo summit registration-",
    "association- assoc society membership- dues",
    "charit- donat- foundation church spende-",
    "rent rents landlord lettings propert- apartment- miete loyer huur",
    "salary salaries payroll wage- paycheck gehalt lohn salaire salaris nomina",
    "interest zins- interets",
    "dividend-",
    "atm cash cashpoint wallet geldautomat- bargeld- retrait especes",
    "fee fees overdraft commission- gebuhr- entgelt- frais",
    "tax taxes steuer- finanzamt impot- belasting-",
)
_SHORTEST_STEM = 3
_BY_WORD: dict[str, list[int]] = {}
for _kind, _words in enumerate(MERCHANT_KINDS):
    for _word in _words.split():
        _BY_WORD.setdefault(_word, []).append(_kind)
_STEM_STARTS = {word[:_SHORTEST_STEM] for word in _BY_WORD}


@lru_cache(maxsize=50_000)
def _kinds_of(word: str) -> list[int]:
    forms = [word, *(word[:end] + "-" for end in range(_SHORTEST_STEM, len(word) + 1))]
    return [kind for form in forms for kind in _BY_WORD.get(form, ())]


def kinds_in(gists: Sequence[str]) -> Array:
    """Returns a table of texts by kinds of merchant, true where the text has one of the kind's words."""
    found = np.zeros((len(gists), len(MERCHANT_KINDS)), dtype=bool)
    for row, text in enumerate(gists):
        for word in text.split():
            if word[:_SHORTEST_STEM] in _STEM_STARTS:
                for kind in _kinds_of(word):
                    found[row, kind] = True
    return found
