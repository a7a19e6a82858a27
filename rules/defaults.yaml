# yaml-language-server: $schema=schema.json
# What every ledger starts from. A preset, and then ledger-agents.yaml, are laid over it. See docs/rules.md.

checks: # off, hold or block
  locked-period: block
  duplicate: hold
  swapped-sign: hold
  slipped-decimal: hold
  unusual-amount: hold
  unusual-account: hold
  unusual-currency: hold
  unusual-price: hold
  excess-precision: hold
  extra-bank-posting: hold
  far-date: hold
  no-effect: hold
  equity-plug: hold
  placeholder: hold
  parent-account: hold
  new-account: hold
  look-alike-account: hold
  chart-change: hold
  pad: hold
  loose-assertion: hold
  custom-directive: hold
  file-reference: hold
  missing-document: hold
  claims-cleared: hold
  hidden-text: hold
  idle-rule: hold
  moved-pad: hold
  moved-entry: hold
  moved-assertion: hold
  open-item: hold
  may-be-cleared: hold
  may-be-typed: hold
  unlisted-line: hold
  opens-difference: hold
  partly-loaded: hold
  marked-twice: hold
  opening-balance: hold
  statement-balance: hold
  statement-sign: hold
  wrong-account: hold
  new-security: hold
  chosen-lots: hold
  oversold: block
  missing-cost: block

thresholds:
  duplicate_days: 3 # a payment this close to an equal one may be the same payment
  future_days: 60 # after today
  gap_days: 300 # after the ledger's latest entry
  past_days: 270 # before the ledger's latest entry
  refund_days: 180 # how long after a purchase its refund may come
  habit_entries: 3 # this many earlier entries make a habit
  slip_factor: 4 # times what nine in ten of the payee's amounts stay under
  amount_factor: 15 # times what nine in ten of the account's amounts stay under
  price_factor: 4 # times the nearest known price, either way

placeholder_accounts:
  - "*:Uncategori[sz]ed"
  - "*:Unclassified"
  - "*:Unassigned"
  - "*:Unsorted"
  - "*:Unknown"
  - "*:Suspense"
  - "*:Imbalance"
  - "*:Placeholder"
  - "*:Plug"
  - "*:F[Ii][Xx][Mm][Ee]"
  - "*:T[Oo][Dd][Oo]"
  - "*:TBD"
