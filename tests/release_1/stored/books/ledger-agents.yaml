categorize:
  - description: "BRAMBLE BAKERY"
    account: "Expenses:Food"
    payee: "Bramble Bakery"
