"""Turns a bank's file into statements, and changes nothing anywhere. Start at `read.py`.

    Buchung;Text;Betrag;Saldo
    04/03/2025;Larch Bakery;-6,00;994,00

1. `formats/` recognises CSV, and `table/` finds the roles of the columns. `decimal_mark.py` sees that the comma is
   the decimal mark. `date_order.py` cannot tell 4 March from 3 April, and leaves that point open.
2. `interpret.py` reads the file under each choice. It takes a saved answer, or else the choice under which the ledger
   has clearly the most lines, or else asks. With this entry in the ledger, the day comes first:

    2025-03-04 * "Larch Bakery"
      Assets:Bank  -6.00 EUR
      Expenses:Food

3. `account.py`, `currency.py` and `sign.py` complete the lines. `balances.py` puts them oldest first, and checks that
   they lead from 1000.00 to 994.00.
4. The `Reading` hands back "day-first" as a new answer, which the caller saves through `saved_answers.py`.
"""
