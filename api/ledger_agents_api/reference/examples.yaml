# An example for each request and answer, by its schema's name. The tests check each against its schema.
parts:
  - &line {account: "Assets:Bank", date: "2026-10-05", amount: "-18.40", currency: USD, description: MARLOW GREENGROCER 0412}
  - &suggestions [{account: "Expenses:Groceries", confidence: 0.98, reason: Booked there the last 12 times}]
  - &diff |
    --- a/main.beancount
    +++ b/main.beancount
    @@ -212,0 +213,6 @@
    +
    +2026-10-05 * "Marlow Greengrocer" ""
    +  Assets:Bank         -18.40 USD
    +    date: 2026-10-05
    +    source_desc: "MARLOW GREENGROCER 0412"
    +  Expenses:Groceries   18.40 USD
  - &entry
    kind: transaction
    date: "2026-10-05"
    flag: "*"
    payee: Marlow Greengrocer
    narration: ""
    tags: []
    links: []
    changes: []
    meta: {}
    postings:
      - &posting {account: "Expenses:Groceries", amount: "18.40", currency: USD, terms: "", estimate: false, meta: {}, marks: []}
      - <<: *posting
        account: "Assets:Bank"
        amount: "-18.40"
        marks: [{date: "2026-10-05", description: MARLOW GREENGROCER 0412, bank_id: ""}]
    place: null
  - &judged
    action: new
    status: waiting
    sure: true
    confidence: 0.98
    reason: Booked to Expenses:Groceries the last 12 times
    suggestions: *suggestions
    runners_up: []
    findings: []
    corrections: []
    question: null
    entries: [*entry]
    version: 3e8a55c0d1f4
  - &proposal
    <<: *judged
    id: 9c41d7e02ab6
    verdict: pass
    lines: [*line]
    removed: []
    needs_account: false
    text: null
    receipts: []
    run: 5f0c2a91be37
    proposers: [importer]
    edited_by: null
    decided_by: null
    commit: null
  - &reconciliation
    account: "Assets:Bank"
    currency: USD
    start: "2026-10-01"
    end: "2026-10-31"
    bank_balance: "2140.15"
    book_balance: "2065.15"
    outstanding: [{date: "2026-10-29", amount: "-75.00", payee: Window cleaner, narration: Cheque 118, stale: false}]
    difference: "0.00"
    hints: []
    parted_on: null
    proved: true
    lines_proved: true
    unproved: []
  - &finding
    rule: duplicate
    verdict: hold
    message: The ledger already has 18.40 USD to Marlow Greengrocer on 2026-10-05.
    remedy: Approve it if there were two.
    entry: 2026-10-05 "Marlow Greengrocer"
    account: ""
  - &turn
    seq: 41
    at: "2026-11-01T08:15:02.120+00:00"
    run: 5f0c2a91be37
    ledger: /srv/books/main.beancount
    agent: reader
    kind: facts
    actor: importer
    given: Reconcile october.csv.
    said: Read 1 line for Assets:Bank.
    detail: {}
    hashes: {}
    seconds: 0.012
    hash: 6b1f0e5a7c9d42e8b3a1f6c0d5e7b9a2c4d6e8f0a1b3c5d7e9f2a4b6c8d0e1f3
  - &ended
    {run: 5f0c2a91be37, kind: reconcile, actor: importer, started: "2026-11-01T08:15:02+00:00", state: done, summary: 1 waiting}

Health: {status: ok}
Me: {name: bookkeeper, role: approver}
LedgerPage: {ledgers: [{name: home, waiting: 1, blocked: 0}], total: 1}
LedgerOverview:
  name: home
  waiting: 1
  blocked: 0
  accounts:
    - written:
        <<: *reconciliation
        book_balance: "2083.55"
        difference: "-18.40"
        proved: false
        lines_proved: false
        unproved: ['october.csv lists 2026-10-05 "MARLOW GREENGROCER" -18.40, which has no cleared posting of its own.']
      planned: *reconciliation
      reconciled_through: "2026-09-30"
Chart:
  operating_currencies: [USD]
  accounts:
    - name: "Assets:Bank"
      kind: assets
      opened: "2020-01-01"
      closed: null
      currencies: [USD]
      postable: true
      balances: {USD: "2083.55"}
  total: 1
EntryPage:
  entries: [{<<: *entry, place: "/srv/books/main.beancount:214", open_items: [{account: "Liabilities:Payable", amount: "-18.40", currency: USD, is_balance: false}]}]
  total: 1
Rules:
  locked_through: "2025-12-31"
  balance_assertions: true
  separate_approver: true
  chart: [{accounts: ["Expenses:Dining"], max_amount: 150.00 USD, verdict: hold}]
  checks: {duplicate: hold}
CheckReport: {verdict: hold, transactions: 1204, findings: [*finding]}

Upload: {files: [october.csv], account: ["Assets:Bank"], apply: none}
RunDocument: &run
  statements: [9b1de4c07a52]
  run: 5f0c2a91be37
  lines: [{<<: [*line, *judged], accounts: ["Expenses:Groceries"], proposal: 9c41d7e02ab6}]
  other_proposals: []
  accounts: [*reconciliation]
  skipped: {pending: 1}
  unread: []
  diff: *diff
  commit: null
  notes: []
InboxAnswers: {file: Assets/Bank/october.csv, answers: {dates: day-first}}
RunStatus: {<<: *ended, state: queued, summary: ""}
RunResult: {<<: *ended, result: *run}
RunPage: {runs: [*ended], before: null}
Transcript: {run: 5f0c2a91be37, ledger: /srv/books/main.beancount, turns: [*turn]}

QueueDocument:
  proposals:
    - *proposal
    - <<: *proposal
      id: 40be7a1c93d5
      version: 8d20c6f1b97e
      action: amend
      verdict: hold
      sure: false
      reason: The bank seems to have corrected this line
      lines: [{<<: *line, date: "2026-10-06"}]
      corrections: [{field: date, before: "2026-10-05", after: "2026-10-06"}]
      findings: [{<<: *finding, rule: doubtful-line, message: It may repeat an earlier line., remedy: Answer the question.}]
      question:
        text: Is this the line of 2026-10-05, with another date?
        answers: [{answer: same, label: "Same line: correct the entry"}, {answer: different, label: "Another line: book it too"}]
        other_line: *line
        entry: {<<: *entry, place: "/srv/books/main.beancount:214"}
  total: 2
  accounts: [*reconciliation]
ProposalDetail: {<<: *proposal, diff: *diff}
CandidateList:
  candidates:
    - {id: 71aa09f3c5e2, date: "2026-10-03", payee: Marlow, narration: Veg, amount: "-18.40", reason: The same amount}
  held_by: {71aa09f3c5e2: {id: 9c41d7e02ab6, lines: [*line]}}
TriedText: &typed
  text: |
    2026-10-05 * "Marlow Greengrocer" ""
      Assets:Bank         -18.40 USD
      Expenses:Groceries   18.40 USD
EntryText: {<<: *typed, version: 3e8a55c0d1f4, entries: [*entry], plain: true, findings: []}
ReceiptUpload: {file: marlow.pdf, version: 3e8a55c0d1f4}
InboxReceipt: {inbox: marlow.pdf, version: 3e8a55c0d1f4}
OfferList: {offers: [{proposal: 9c41d7e02ab6, file: marlow.pdf}], unreadable: {}}
RulePreview:
  pattern: MARLOW GREENGROCER*
  account: "Expenses:Groceries"
  payee: null
  lines: [{date: "2026-09-28", description: MARLOW GREENGROCER 0398, amount: "-12.10", accounts: ["Expenses:Groceries"], waits: false}]
  past: 1
  waiting: 0
  elsewhere: 0
NewName: {account: "Expenses:Gift", look_alike: "Expenses:Gifts"}
ProposalEdit: {version: 3e8a55c0d1f4, account: "Expenses:Groceries", payee: Marlow Greengrocer}
ProposedText:
  text: |
    2026-10-05 * "Marlow Greengrocer" ""
      Expenses:Groceries   18.40 USD
      Assets:Bank
ProposeDocument:
  {run: 0d93be41f7a8, verdict: hold, applied: false, findings: [*finding], proposal: 2b7f60c8e915, diff: "", commit: null, notes: []}

Seen: {version: 3e8a55c0d1f4}
Answered: {version: 8d20c6f1b97e, answer: same}
Selection: {proposals: {9c41d7e02ab6: 3e8a55c0d1f4}}
Approval: {proposals: {9c41d7e02ab6: 3e8a55c0d1f4}}
NewRule: {version: 3e8a55c0d1f4, pattern: MARLOW GREENGROCER*}
NewAccount: {account: "Expenses:Garden", date: "2026-01-01"}
DecisionDocument:
  run: c28e7d1054b9
  proposals: [{<<: *proposal, status: applied, decided_by: bookkeeper, commit: b7e3109c44da}]
  diff: *diff
  commit: b7e3109c44da
  notes: []
CommitPage:
  commits:
    - id: b7e3109c44da
      time: "2026-11-01T09:02:44Z"
      run: c28e7d1054b9
      actor: bookkeeper
      summary: Reconcile 1 bank line
      proposals: [9c41d7e02ab6]
      undoes: null
      undone_by: null
  before: null

AuditPage: {turns: [*turn], before: 41}
EntryHistory:
  ledger: /srv/books/main.beancount
  proposal: 9c41d7e02ab6
  lines: ["Assets:Bank 2026-10-02 -31.10 MARLOW GREENGROCER"]
  entries: ['2026-10-02 "Marlow Greengrocer"']
  postings: ["Assets:Bank -31.10 USD", "Expenses:Groceries 31.10 USD"]
  files: [october.csv]
  proposers: [importer]
  reason: Booked to Expenses:Groceries the last 31 times
  verdict: pass
  findings: []
  outcome: written
  decided: &approval
    {seq: 46, at: "2026-11-01T09:12:40.118+00:00", run: 5f0c2a91be37, kind: approve, who: bookkeeper, said: Approves it., changed: false}
  commit: b7e3109c44da
  steps: [*approval]
AuditCheck:
  {ok: true, rows: 41, head: 41-6b1f0e5a7c9d42e8b3a1f6c0d5e7b9a2c4d6e8f0a1b3c5d7e9f2a4b6c8d0e1f3, faults: [], notes: []}

"400": {error: {code: bad-request, message: Invalid multipart data. /docs describes each request.}}
"401": {error: {code: unauthorized, message: "Send `Authorization: Bearer TOKEN` with a token that is not revoked."}}
"403": {error: {code: forbidden, message: "That takes the role approver, and importer has the role proposer."}}
"404": {error: {code: unknown-ledger, message: "There is no ledger 'hmoe'. `GET /api/v1/ledgers` lists yours."}}
"409": {error: {code: changed, message: Proposal 9c41d7e02ab6 has changed since it was shown. Review it again.}}
"413": {error: {code: too-large, message: The request holds more than 101 MB. Send it in parts.}}
"422":
  error:
    code: ambiguous
    message: "october.csv: is 05/10/2026 in October or in May?"
    question:
      file: october.csv
      topic: dates
      text: Is 05/10/2026 in October or in May?
      choices:
        - {value: day-first, label: Day first, preview: [2026-10-05  -18.40  MARLOW GREENGROCER 0412]}
        - {value: month-first, label: Month first, preview: [2026-05-10  -18.40  MARLOW GREENGROCER 0412]}
"429": {error: {code: too-many-requests, message: 200 requests wait for this ledger. Try again shortly.}}
"503": {error: {code: ledger-busy, message: Another run is still working on the ledger. Try again when it has finished.}}
SimpleFinRequest: {token: aHR0cHM6Ly9leGFtcGxlLm9yZy9jbGFpbQ==}
EnableBankingRequest: {application: 00000000-0000-4000-8000-000000000000, key: "-----BEGIN PRIVATE KEY-----…", bank: Fjord Bank, country: FI}
ConsentRequest: {address: "https://books.example.org/feeds/return?state=…&code=…"}
LinkRequest: {links: {ACT-1: "Assets:Bank"}}
TakeBackRequest: {accounts: ["Assets:Savings"], written: true}
SyncRequest: {apply: none}
FeedStatus: &feed
  name: bank
  provider: simplefin
  ok: true
  tried: "2026-10-06T04:00:02Z"
  consent_ends: null
  awaits_consent: false
  consent_url: null
  accounts:
    - {id: ACT-1, name: Checking, bank: Harbour Bank, currency: USD, account: "Assets:Bank", suggestion: null, fetched_through: "2026-10-06", pending: [], elsewhere: []}
  problems: []
FeedList: {feeds: [*feed]}
SyncDocument: {ok: true, feeds: [*feed], files: [], run: null, commit: null, lines: [], accounts: [], notes: []}
StatementList:
  statements:
    - &statement
      id: 9b1de4c07a52
      file: october.csv
      account: "Assets:Bank"
      currencies: [USD]
      start: "2026-10-05"
      end: "2026-10-05"
      lines: 1
      waiting: 0
      run: 5f0c2a91be37
      handed_in_by: bookkeeper
      handed_in_at: "2026-11-01T09:00:12Z"
      file_kept: true
      problem: null
  total: 1
StatementDetail:
  <<: *statement
  reading: null
  bank_lines: [*line]
  given: {sign: as-written}
  used: [{topic: dates, value: day-first, origin: september.csv, statement: 41c09aa7d3e8}]
  remembered: [{topic: sign, value: as-written, counts: true}]
  question: null
  written: [{entry: '2026-10-05 "Marlow Greengrocer" -18.40 USD', effect: removed}]
Withdrawal: {written: true}
Rereading: {answers: {account: "Assets:Savings", dates: day-first}, written: false}
