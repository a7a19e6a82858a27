"""Decides whether a statement's rows are lines that were seen before: in the ledger's marks, or in another statement.

The ledger has cleared these lines, and a new download lists those on the right:

    2026-03-02  -43.17  LINDEN GROCER        2026-03-02  -43.17  LINDEN GROCER    the same line
    2026-03-03   -2.80  TRAM TICKET          2026-03-03   -2.80  TRAM TICKET      the same line
                                             2026-03-03   -2.80  TRAM TICKET      a second ticket
    2026-03-04  -50.00  DA VITO              2026-03-05  -57.50  DA VITO          in doubt: probably a tip

The first ticket alone would prove nothing, as there is one every day. The grocer's odd amount shows that the download
lists these days again, and so settles the ticket too. That is why a statement is aligned as a whole:

1. `pairing` finds the best one-to-one pairs of rows and seen lines, by the odds in `odds`.
2. `relation` weighs how the statement relates to the seen lines, and gives each pair its chance.
3. `identify` stores the result with the statement. It is decided once, when the statement is handed in: later, the
   marks that its own lines left would look like evidence that it repeats the ledger.

On every run, `seen` puts the stored statements, people's answers and the marks together, and `questions` proposes
what follows from them.
"""
