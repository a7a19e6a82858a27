"""The numbers that matching depends on, each with its meaning and its origin.

The word in brackets gives the origin:

- estimate: a judgement of how people and banks behave. None was counted from data. Where a value was changed
  after trials, its comment gives the first value.
- policy: a choice of how much risk to leave to an unattended run.
- limit: a bound on the work done or the results shown, chosen by judgement.
- convention: a fact about money or banks.

After a change, compare `python -m benchmarks.misbooking` and `python -m benchmarks.matching` with their earlier
results. The assumed curves of days from an entry to its line are estimates too, and stand in date_score.py.
"""

# --- When a choice is sure

# The chance from which a match may be written unattended. [policy]
SURE_CHANCE = 0.98
# The same, for a match with weak evidence. [policy, first 0.999]
SURE_CHANCE_IF_WEAK = 0.998
# From these odds on, a sum of otherwise new lines keeps its postings from being sure. [policy]
RIVAL_SUM_ODDS = 0.2
# The same for a sum that would displace chosen candidates, against the whole choice. [policy]
DISPLACING_SUM_ODDS = 0.0003
# An entry dated further after its line may be the next such payment. [policy]
SURE_DAYS_AFTER_LINE = 2
# Multiplies the odds of an overdue posting when asking whether a line is surely new. [policy]
OVERDUE_FACTOR = 20
# A line is not surely new this near an uncleared entry with its name and amount. [policy]
LOOKALIKE_DAYS = 14
# From this chance on, a posting's own line may well come after the statements. [policy]
STILL_DUE_CHANCE = 0.15
# The cap where the line names another payee: enough for a runner-up. [policy]
MAX_ODDS_WITH_RIVAL_PAYEE = 0.5
# A transfer that takes longer is never sure. [policy]
SURE_TRANSIT_DAYS = 10
# The chance that each side's text must give for a transfer to be sure. [policy]
SURE_TRANSFER_TEXT_CHANCE = 0.3

# --- What is usual for an account (base_rates.py, evidence.py)

# The latest postings from which an account's base rates are learnt. [limit]
MAX_PRECEDENTS = 1000
# A younger unmarked posting may be one of the lines, so it is no precedent. [estimate]
RECENT_DAYS = 7
# The fewest days over which a daily rate of lines is worked out. [estimate]
MIN_RATE_DAYS = 14
# A price belongs to a payee that has this many entries with that price... [estimate]
OWN_PRICE_ENTRIES = 4
# ...and this share of all the entries with that price. [estimate]
OWN_PRICE_SHARE = 0.7
# How clearly each word of a name must stand in a bank's text. [estimate]
MIN_WORD_PRESENCE = 0.8
# Added to each payee's rate, since purchases at a shop come in bursts. [estimate]
RETURN_VISITS_PER_DAY = 0.03
# How often a purchase that cleared unseen is made again for the same amount. [estimate, first 0.005]
REPEATS_PER_DAY = 0.0012
# The same, for a whole amount. [estimate]
ROUND_REPEATS_PER_DAY = 0.005

# --- Amounts (amount_score.py, exchange_rates.py)

# The natural logarithm of the range over which an account's amounts lie. [estimate]
AMOUNT_LOG_RANGE = 3.0
# The step between amounts that are not whole. [convention]
CENT = 0.01
# List prices and round sums are multiples of this. [estimate]
PRICE_STEP = 5
# Steps, each with the share of whole amounts that are chosen as its multiples. [estimate]
ROUND_STEP_SHARES = ((1, 0.5), (5, 0.2), (10, 0.15), (50, 0.08), (100, 0.07))
# The share of typed amounts with two digits swapped. [estimate]
SWAPPED_DIGITS_SHARE = 0.01
# The share with a mistyped digit. [estimate]
WRONG_DIGIT_SHARE = 0.004
# The share with the decimal point in the wrong place. [estimate]
SHIFTED_POINT_SHARE = 0.001
# The share with a digit added or left out. [estimate]
EXTRA_DIGIT_SHARE = 0.001
# The share that were rounded to a whole amount. [estimate]
ROUNDED_SHARE = 0.003
# The share that differ from the bank's amount for any other reason. [estimate]
OTHER_DIFFERENCE_SHARE = 0.002
# The usual relative size of such a difference. [estimate]
OTHER_DIFFERENCE_SPREAD = 0.2
# The share of whole typed amounts that are a guess at the bank's amount. [estimate]
GUESSED_AMOUNT_SHARE = 0.05
# The usual relative error of such a guess. [estimate]
GUESSED_AMOUNT_SPREAD = 0.04
# The share of typed restaurant, taxi and salon bills that are charged with a tip. [estimate]
TIPPED_SHARE = 0.3
# The same, for other payees. [estimate]
TIPPED_ELSEWHERE_SHARE = 0.002
# The smallest and the largest usual tip, as shares of the bill. [estimate]
USUAL_TIP_RANGE = (0.08, 0.26)
# The largest share of a bill that can be a tip. [estimate]
LARGEST_TIP = 0.4
# How likely a tip outside the usual range is, against a tip inside it. [estimate]
UNUSUAL_TIP_FACTOR = 0.25
# The share of purchases abroad that are typed with the home currency. [estimate]
WRONG_CURRENCY_SHARE = 0.05
# The usual relative difference between a guessed exchange rate and the bank's. [estimate]
RATE_SPREAD = 0.03
# How far an exchange rate moves in a year, relatively. [estimate]
YEARLY_RATE_DRIFT = 0.06
# The spread of the logarithm of a rate that the ledger does not give. [estimate]
UNKNOWN_RATE_SPREAD = 1.5
# The least density of such a rate, where the line names the payee. [estimate]
MIN_UNKNOWN_RATE_DENSITY = 0.1

# --- Dates (date_score.py)

# The fewest days from an entry to its line. Below zero, the line came first. [limit, first -10]
EARLIEST_LAG = -45
# The most days from an entry to its line. [limit]
LATEST_LAG = 400
# Most lines follow their entry within this many days. [estimate]
USUAL_LAG = 3
# An entry may well be dated this long after its line, with the day it was typed. [estimate]
TYPED_LATE_DAYS = 10
# The share of typed entries that no line will ever clear. [estimate]
NEVER_CLEARS_SHARE = 0.005
# The share that cleared among marked postings, and yet got no mark. [estimate]
OVERLOOKED_SHARE = 1e-4
# This many observed lags count as much as the assumed distribution. [estimate]
ASSUMED_LAGS_WEIGHT = 20
# The share of entries on unwatched days that carry the bank's date. [estimate]
RECORDED_AFTERWARDS_SHARE = 0.5
# The same, among the entries that carry the bank's text. [estimate]
COPIED_FROM_BANK_SHARE = 0.98
# Multiplies the chance that a posting is outstanding across an assertion. [estimate]
DESPITE_ASSERTION_FACTOR = 0.02
# The same for a cheque. Users may assert the books' balance. [estimate]
CHEQUE_DESPITE_ASSERTION_FACTOR = 0.3
# Multiplies the odds of a posting that had cleared, by the opening balance. [estimate]
DESPITE_BALANCE_FACTOR = 0.002
# A spell without marks counts as watched up to this many usual gaps between lines... [estimate]
QUIET_SPELL_FACTOR = 8
# ...and always up to this many days... [estimate]
MIN_QUIET_DAYS = 7
# ...and never beyond this many. [estimate]
MAX_QUIET_DAYS = 45
# How long a receipt may wait before someone takes it to the bank. [estimate]
UNDEPOSITED_DAYS = 21

# --- Names and numbers in a bank's text (payee_score.py)

# How often the bank's text shows the payee of a payment. [estimate]
PAYEE_SHOWN_SHARE = 0.9
# How often it shows the payer of a receipt. [estimate]
PAYER_SHOWN_SHARE = 0.6
# How often it shows the narration of an entry without a payee. [estimate]
NARRATION_SHOWN_SHARE = 0.3
# How often it shows a narration beside a payee, or another bank's name. [estimate]
SECOND_NAME_SHOWN_SHARE = 0.1
# Applies if a text lacks a name's rarest word, which the bank prints elsewhere. [estimate]
MISSING_WORD_FACTOR = 0.1
# From this chance on, a text is taken to name an entry. [estimate]
NAMED_CHANCE = 0.25
# That chance for "dinner at Saffron" and a text that begins with SAFFRON. [estimate]
NAME_IN_NARRATION_CHANCE = 0.5
# A shorter word at the start of a text is not taken for a name. [estimate]
MIN_NAME_LETTERS = 4
# The odds that a text which has stood for a payee once will stand for another. [estimate]
SECOND_PAYEE_ODDS = 0.25
# A payee is well known from this many entries on... [estimate]
KNOWN_PAYEE_ENTRIES = 2
# ...if this share of them is in one account. [estimate]
KNOWN_PAYEE_ACCOUNT_SHARE = 0.8
# The weight of the categoriser's suggestions against an account's base rate. [estimate]
TRUST_IN_SUGGESTIONS = 0.85
# From this ratio on, an entry's account speaks for a line that does not name the entry. [estimate]
USUAL_ACCOUNT_RATIO = 2.0
# Multiplies the odds where the cheque numbers agree. [estimate]
SAME_CHEQUE_FACTOR = 1000.0
# The same, where they differ. [estimate]
OTHER_CHEQUE_FACTOR = 1e-5
# The same, where the entry has a cheque number and the line is no cheque. [estimate]
NO_CHEQUE_FACTOR = 0.2
# The same, where both are cheques and the entry gives no number. [estimate]
UNNUMBERED_CHEQUE_FACTOR = 4.0
# The same, where another number agrees. [estimate]
SAME_REFERENCE_FACTOR = 30.0

# --- Sums (grouped.py, in_parts.py)

# The share of typed receipts that reach the bank together with others. [estimate]
RECEIPTS_TOGETHER_SHARE = 0.1
# The same, for payments to one payee. [estimate]
PAYMENTS_TOGETHER_SHARE = 0.02
# The same, for payments that the line does not name. [estimate]
UNNAMED_TOGETHER_SHARE = 0.0005
# The share of deposits that take every receipt between two days. [estimate]
UNBROKEN_RUN_SHARE = 0.3
# The share of groups with a fee or a return taken off. [estimate]
NETTED_SHARE = 0.3
# The postings of a group mostly lie within this many days before their line. [estimate]
GROUP_DAYS = 10
# A lag as likely as this does not count against a posting's joining a group. [estimate]
USUAL_LAG_CHANCE = 0.1
# How much likelier a line covers several entries if its text speaks of paying in. [estimate]
DEPOSIT_WORD_FACTOR = 4
# The chance that list prices add up to a given list price by accident. [estimate]
ROUND_SUM_CHANCE = 0.05
# The share of split entries for which the bank lists each posting by itself. [estimate]
LISTED_APART_SHARE = 0.1
# The share of typed orders that are charged in parts. [estimate]
CHARGED_IN_PARTS_SHARE = 0.03
# The mean wait for a later part. [estimate]
LATER_PART_DAYS = 4

# --- Transfers (transfers/)

# Most transfers arrive within this many days. [estimate]
USUAL_TRANSIT_DAYS = 3
# No transfer is looked for that takes longer. [limit, first 10]
MAX_TRANSIT_DAYS = -EARLIEST_LAG
# The odds that a line with an unknown text is a transfer with a given account. [estimate]
TRANSFER_BASE_ODDS = 0.02
# The best odds of a transfer that a text alone can give. [estimate]
MAX_TEXT_ODDS = 50.0
# Multiplies the base odds where the text has a word for a transfer. [estimate]
TRANSFER_WORD_FACTOR = 33.0
# The same, where a name beside that word is none of the user's accounts. [estimate]
STRANGER_FACTOR = 0.17
# The same, where money reaches a liability. [estimate]
ONTO_CARD_FACTOR = 5.0
# The same, where money leaves a liability. [estimate]
OFF_CARD_FACTOR = 0.2
# The same, where the text has the other account's number. [estimate]
ACCOUNT_NUMBER_FACTOR = 2000.0
# The same, where the text has the other account's name. [estimate]
ACCOUNT_NAME_FACTOR = 20.0
# The same, where the text has a third account's number. [estimate]
THIRD_NUMBER_FACTOR = 0.01
# The same, where the text has a third account's name. [estimate]
THIRD_NAME_FACTOR = 0.15
# The same, where the text has only ever stood for income or an expense. [estimate]
KNOWN_PAYEE_FACTOR = 0.1
# Multiplies both sides' odds where each names the other, or either has its number. [estimate]
NAMING_EACH_OTHER_FACTOR = 30.0
# The same, for equal texts with "to" in the first and "from" in the second. [estimate]
MIRRORED_TEXT_FACTOR = 300.0
# The same, for texts that share a long number. [estimate]
SHARED_REFERENCE_FACTOR = 1000.0
# The same, for texts that differ in one word: perhaps "to" and "from" in another language. [estimate]
ALIKE_TEXT_FACTOR = 20.0
# From this many digits on, two numbers do not agree by chance. [estimate]
MIN_REFERENCE_DIGITS = 6
# From this confidence on, a suggested category makes a payee known. [estimate]
LIKELY_CATEGORY_CONFIDENCE = 0.6
# A word in this share of an account's other texts, such as VISA, names no account. [estimate]
COMMON_WORD_SHARE = 0.1
# The share of payments whose very amount someone pays back into another account. [estimate]
REPAID_SHARE = 0.003
# From this confidence on, a suggested transit account is the ledger's habit. [estimate]
TRANSIT_HABIT_CONFIDENCE = 0.5
# Multiplies the odds of a written side that went into a transit account. [estimate]
SENT_INTO_TRANSIT_FACTOR = 1000.0
# The same, where someone has confirmed a category for that side. [estimate]
CONFIRMED_CATEGORY_FACTOR = 0.05
# The same, where someone has confirmed a transfer with a third account. [estimate]
CONFIRMED_TRANSFER_FACTOR = 0.001
# How often money moves from one account to another without being typed in. [estimate]
UNTYPED_TRANSFERS_PER_DAY = 0.05
# How often a transfer is made again with the same amount. [estimate]
REPEATED_TRANSFERS_PER_DAY = 0.0003
# The share of typed transfers that are made with another amount. [estimate]
CHANGED_TRANSFER_SHARE = 0.05
# The usual relative size of that change. [estimate]
CHANGED_TRANSFER_SPREAD = 0.1
# The share of transfers that lose a fee on the way. [estimate]
WITH_FEE_SHARE = 0.04
# The share of the fees in typed transfers that no bank charges. [estimate]
UNCHARGED_FEE_SHARE = 0.01
# Fees above this share of the amount sent are rarer. [estimate]
USUAL_FEE = 0.03
# The largest share of the amount sent that can be a fee. [estimate]
LARGEST_FEE = 0.2
# The natural logarithm of the range over which usual fees lie. [estimate]
FEE_LOG_RANGE = 6.0
# The share of fees that are whole. [estimate]
WHOLE_FEE_SHARE = 0.55
# The share of fees that are multiples of 0.10 or 0.25. [estimate]
ROUND_FEE_SHARE = 0.2

# --- Wrong accounts, funds and opening balances

# The share of typed entries that name the wrong one of the user's accounts. [estimate]
WRONG_ACCOUNT_SHARE = 0.005
# A line this near a sub-account's posting of its amount may be that posting. [estimate]
FUND_EVIDENCE_DAYS = 10
# An entry this much older than the first statement may still be one of its lines. [estimate]
BEFORE_OPENING_DAYS = 60
# The chance that books and bank differ for another reason than outstanding postings. [estimate]
BOOKS_WRONG_CHANCE = 0.1

# --- The list from which a person picks a match (by_hand.py)

# The length of the list. [limit]
MAX_LISTED_POSTINGS = 30
# How far before the line the list reaches. [limit]
LISTED_DAYS_BEFORE = 366
# How far after the line the list reaches. [limit]
LISTED_DAYS_AFTER = 31
# This distance lowers a posting in the list as much as a wrong name does. [estimate]
DAYS_PER_RANK_POINT = 30
# The other postings that a proposal offers. [limit]
MAX_RUNNERS_UP = 3

# --- How far the searches go

# A candidate with lower odds is dropped. [limit]
NEGLIGIBLE_ODDS = 1e-3
# The wider searches skip a line that is matched with this chance. [limit]
LINE_MATCHED_CHANCE = 0.998
# The same for a posting. Higher, as an equal amount can hide its part in a sum. [limit]
POSTING_MATCHED_CHANCE = 0.99999
# They also skip a posting with less chance of not having cleared unseen. [limit]
MIN_UNCLEARED_CHANCE = 0.02
# Records of one amount that are compared: by date, and again by name. [limit]
NEAREST_BY_AMOUNT = 8
# Lines that a posting is compared with under each of its words. [limit, first 16]
NEAREST_BY_NAME = 40
# Lines that a posting is compared with among those suggested for its account. [limit]
NEAREST_BY_ACCOUNT = 16
# Among more postings of one amount than this, nearness in date says little... [limit]
MANY_EQUAL_AMOUNTS = 200
# ...so only this many are compared by date. [limit]
NEAREST_AMONG_MANY = 2
# Lines of one text and amount to which a posting might be amended. [limit]
MAX_EQUAL_AMENDMENTS = 3
# A line is also looked up by this many first letters of each word. [limit]
CLUE_LETTERS = 3
# With more identical lines on one day than this, a pair that lost is tried again. [limit]
MANY_TWINS = 3
# Passes over the lines and postings of equal amounts that are left over. [limit]
MAX_LEFTOVER_PASSES = 8
# Postings or lines among which every subset is tried. [limit]
SUBSET_POOL = 12
# The same on each side of a net amount, and for a deposit with a matched receipt. [limit]
NET_POOL = 7
# Receipts in date order among which only unbroken runs are tried. [limit]
RUN_POOL = 60
# Subsets that are kept for one sum. [limit]
MAX_SUBSETS = 12
# Lines that can clear one posting. [limit]
MAX_PARTS = 5
# The days from an entry to its line that are tried in sums. [limit]
GROUP_LAGS = range(-2, 46)
# Lines that are tried for each posting of a split entry. [limit]
LINES_PER_POSTING = 2
# Lines or postings of one amount that are tried as a transfer's other side. [limit]
NEAREST_TRANSFER_SIDES = 6
# From these odds of a text on, another side with another amount is looked for. [limit]
TRANSFER_HINT_ODDS = 0.05
# The least product of both texts' chances at which amounts may differ by a fee. [limit]
MIN_FEE_PAIR_CHANCE = 0.008
# The latest postings that show whether an account is used for bank fees. [limit]
FEE_ACCOUNT_POSTINGS = 50
# The latest postings whose marks show that a bank reports on an account. [limit]
PAYING_ACCOUNT_POSTINGS = 50
# How far before the lines an entry on the wrong account is looked for. [limit]
WRONG_ACCOUNT_DAYS = 21
# Lines of its amount that such an entry is compared with. [limit]
NEAREST_FOR_WRONG_ACCOUNT = 4
# The least certain postings, among which every combination may be outstanding. [limit]
OUTSTANDING_POOL = 30
# The likeliest sums of those postings that are kept. [limit]
MAX_OUTSTANDING_SUMS = 1000

# --- The solver (solver.py)

# Sweeps of belief propagation. [limit]
MAX_SWEEPS = 60
# Sweeping stops once no message's logarithm changes by more. [limit]
CONVERGED_CHANGE = 0.01
# The share of each message's change that is held back, so that sweeps do not oscillate. [estimate]
DAMPING = 0.3
# Rounds of choosing candidates and weighing the rest again. [limit]
MAX_CHOICE_ROUNDS = 12
