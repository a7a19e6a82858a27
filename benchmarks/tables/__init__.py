"""Invented bank tables in many layouts, with their right values: `python -m benchmarks.tables`.

To add a layout, write a function that yields a month's rows. Put it in `held_out.py` if you have not seen the reader's
code, and otherwise in `layouts.py`:

    @layout("de", separator=";", encoding="cp1252", balances=True)
    def branch_bank(month: Month) -> Rows:
        yield ["Anfangssaldo", money(month.opening, ",", ".")]
        yield ["Buchung", "Text", "Betrag", "Saldo"]
        for x in month.movements:
            yield [f"{x.date:%d.%m.%Y}", x.text, money(x.amount, ",", "."), money(x.balance, ",", ".")]

Print each movement once, on its `date`. Take balances and totals from the `Month`, and never add them up yourself: a
damaged copy is made by changing the movements alone. Any other row, such as `month.reserved`, must not become a line.
"""
