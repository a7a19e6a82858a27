"""The four agents and their group chat. Start at `requests.py` and `messages.py`, which give the order of speakers.

A bank line `2025-06-03 JUNIPER COFFEE 12 -4.00` goes through them like this:

    reader      Found      the line, the books and the rules
    reconciler  Planned    a new entry, like the earlier ones from this payee
    writer      Drafted    the bytes to insert:
                               2025-06-03 * "Juniper Coffee" ""
                                 Assets:Bank      -4.00 USD
                                 Expenses:Coffee   4.00 USD
    reviewer    Verdicts   pass, after a trial load. The proposal waits in the queue.

A person's approval opens a second chat, which ends with `Passed`, `Written` and `Confirmed`.
"""
