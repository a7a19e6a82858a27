# What ledger-agents remembers about statements. Edit or delete anything; comments are not kept.
# numbers: a bank's account number, and its account.
# layouts: a file's columns, then an account, then answers named as on the command line.
ledger: /tmp/ledger-agents-release-1/books/main.beancount
numbers:
  '77120034': Assets:Bank
layouts:
  date, description, amount:
    Assets:Savings: {}
    Assets:Bank: {}
    Liabilities:Card:
      dates: day-first
      sign: flipped
    Assets:Joint: {}
    Assets:Till: {}
  OFX:
    Assets:Bank: {}
