"""An invented bank, and servers on loopback that offer it as SimpleFIN's and Enable Banking's specifications say."""

import base64
import datetime as dt
import json
import secrets
import threading
import time
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from ledger_agents.feeds.records import now

DAY = dt.timedelta(days=1)


@dataclass
class BankLine:
    date: dt.date
    amount: Decimal
    text: str
    pending: bool = False
    number: str = field(default_factory=lambda: secrets.token_hex(5))


@dataclass
class BankAccount:
    name: str
    opening: Decimal
    lines: list[BankLine] = field(default_factory=list)
    more: dict = field(default_factory=dict)  # fields that replace the usual ones

    def add(self, date, amount, text, pending=False):
        self.lines.append(BankLine(date, Decimal(amount), text, pending))
        return self.lines[-1]

    @property
    def booked(self):
        return sorted((line for line in self.lines if not line.pending), key=lambda line: line.date)

    @property
    def balance(self):
        return self.opening + sum(line.amount for line in self.booked)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        provider, url = self.server.provider, urlsplit(self.path)
        query, body = dict(parse_qsl(url.query)), self.rfile.read(int(self.headers.get("Content-Length", 0)))
        provider.requests.append((url.path, query))
        time.sleep(provider.delay)
        status, answer = provider.fault or provider.answer(url.path, query, self.headers, json.loads(body or "{}"))
        data = (answer if isinstance(answer, str) else json.dumps(answer)).encode()
        self.send_response(status)
        self.send_header("Location", answer if status == 303 else "/elsewhere")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    do_POST = do_GET

    def log_message(self, *_):
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, *_):
        pass  # a client that has timed out


class Provider:
    def __init__(self, accounts, tls=None):
        self.accounts, self.requests, self.fault, self.delay = accounts, [], None, 0
        self.numbering = "A"  # a new consent changes every id
        self.history_days = 10_000
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.provider = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.url = f"http{'s' if tls else ''}://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,)).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    @property
    def oldest(self):
        return now().date() - self.history_days * DAY


def noon(day):
    return int(dt.datetime.combine(day, dt.time(12), dt.UTC).timestamp())


class SimpleFin(Provider):
    def __init__(self, accounts, tls=None):
        super().__init__(accounts, tls)
        self.password, self.unclaimed, self.errors, self.version = secrets.token_hex(12), set(), [], 2
        self.access_root = self.url

    def token(self):
        self.unclaimed.add(path := f"/simplefin/claim/{secrets.token_hex(12)}")
        return base64.b64encode(f"{self.url}{path}".encode()).decode()

    @property
    def basic(self):
        return base64.b64encode(f"reader:{self.password}".encode()).decode()

    def answer(self, path, query, headers, _):
        if path in self.unclaimed:
            self.unclaimed.remove(path)
            return 200, self.access_root.replace("://", f"://reader:{self.password}@") + "/simplefin"
        if path != "/simplefin/accounts" or headers["Authorization"] != f"Basic {self.basic}":
            return 403, {"errlist": [{"code": "gen.auth", "msg": "Forbidden"}], "connections": [], "accounts": []}
        first, after = int(query.get("start-date", 0)), int(query.get("end-date", 0))
        if after - first > 90 * 86_400:
            return 400, "more than 90 days"
        accounts = [self._account(id, each, first, after, query) for id, each in self.accounts.items()]
        if self.version == 1:
            return 200, {"errors": [error["msg"] for error in self.errors], "accounts": accounts}
        connections = [{"conn_id": f"CON-{id}", "name": "Harbour Bank", "org_id": "1"} for id in self.accounts]
        return 200, {"errlist": self.errors, "connections": connections, "accounts": accounts}

    def _account(self, id, account, first, after, query):
        lines = [
            {
                "id": self.numbering + line.number,
                "posted": 0 if line.pending else noon(line.date),
                "transacted_at": noon(line.date),
                "amount": str(line.amount),
                "description": line.text,
                **({"pending": True} if line.pending else {}),
            }
            for line in sorted(account.lines, key=lambda line: line.date)
            if max(first, noon(self.oldest)) <= noon(line.date) < after and (query.get("pending") or not line.pending)
        ]
        bank = {"conn_id": f"CON-{id}"} if self.version == 2 else {"org": {"name": "Harbour Bank", "sfin-url": ""}}
        balance = {"balance": str(account.balance), "balance-date": int(now().timestamp())}
        usual = {"id": id, "name": account.name, "currency": "USD", "transactions": lines}
        return usual | bank | balance | account.more


@cache
def private_key():
    return rsa.generate_private_key(65537, 2048)


def pem():
    form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    return private_key().private_bytes(*form).decode()


def error(status, code):
    return status, {"code": status, "message": code.replace("_", " ").capitalize(), "error": code}


class EnableBanking(Provider):
    APPLICATION, PAGE, CONSENT_DAYS = "3f0c9b52-7d1e-4a66-9c0d-5be1a7f04c21", 9, 45

    def __init__(self, accounts):
        super().__init__(accounts)
        self.redirect_urls, self.uids, self.failing = ["https://books.example.org/return"], {}, {}
        self.asked, self.code, self.until, self.bearers = None, None, None, set()

    def consent(self):
        """Plays the user at the bank, and returns where the browser is sent."""
        self.code = secrets.token_hex(12)
        return f"{self.asked['redirect_url']}?state={self.asked['state']}&code={self.code}"

    def answer(self, path, query, headers, body):
        if path == "/bank":
            return 200, f"<!doctype html><a href='{self.consent()}'>Allow</a>"
        if not self._is_signed(headers["Authorization"].removeprefix("Bearer ")):
            return 401, {"code": 401, "message": "Wrong signature"}
        if path == "/application":
            return 200, {"name": "Books", "redirect_urls": self.redirect_urls, "active": True}
        if path == "/aspsps":
            bank = {"name": "Fjord Bank", "country": "FI", "maximum_consent_validity": self.CONSENT_DAYS * 86_400}
            return 200, {"aspsps": [bank] if query["country"] == "FI" else []}
        if path == "/auth":
            if dt.datetime.fromisoformat(body["access"]["valid_until"]) > now() + self.CONSENT_DAYS * DAY:
                return error(422, "WRONG_REQUEST_PARAMETERS")
            self.asked = body
            return 200, {"url": f"{self.url.replace('127.0.0.1', 'localhost')}/bank", "authorization_id": "1"}
        return self._session(body) if path == "/sessions" else self._data(*path.split("/")[2:], query)

    def _is_signed(self, token):
        self.bearers.add(token)
        try:
            claims = jwt.decode(
                token,
                private_key().public_key(),
                ["RS256"],
                {"verify_exp": False, "verify_iat": False},  # the tests have their own clock
                audience="api.enablebanking.com",
                issuer="enablebanking.com",
            )
        except jwt.PyJWTError:
            return False
        is_fresh = claims["iat"] <= now().timestamp() < claims["exp"] <= claims["iat"] + 86_400
        return is_fresh and jwt.get_unverified_header(token)["kid"] == self.APPLICATION

    def _session(self, body):
        if body["code"] != self.code:
            return error(422, "WRONG_AUTHORIZATION_CODE")
        self.code, self.until = None, dt.datetime.fromisoformat(self.asked["access"]["valid_until"])
        self.uids = {secrets.token_hex(12): id for id in self.accounts}
        accounts = [
            {"uid": uid, "identification_hash": f"hash/{id}", "account_id": {"iban": id}, "currency": "USD"}
            | {"details": self.accounts[id].name, "cash_account_type": "CACC"}
            for uid, id in self.uids.items()
        ]
        return 200, {"session_id": secrets.token_hex(12), "accounts": accounts, "access": self.asked["access"]}

    def _data(self, uid, what, query):
        if uid not in self.uids or now() >= self.until:
            return error(401, "EXPIRED_SESSION")
        account = self.accounts[self.uids[uid]]
        if self.uids[uid] in self.failing:
            return self.failing[self.uids[uid]]
        if what == "balances":
            amounts = {"ITAV": sum(line.amount for line in account.lines) + 5000, "ITBD": account.balance}
            return 200, {
                "balances": [
                    {"name": kind, "balance_type": kind, "balance_amount": {"amount": str(amount), "currency": "USD"}}
                    | account.more
                    for kind, amount in amounts.items()
                ]
            }
        first = dt.date.fromisoformat(query["date_from"])
        if first < self.oldest and query.get("strategy") != "longest":
            return error(422, "WRONG_TRANSACTIONS_PERIOD")
        lines = sorted((line for line in account.lines if line.date >= max(first, self.oldest)), key=lambda x: x.date)
        if "continuation_key" not in query:  # a page may be empty and still have a successor
            return 200, {"transactions": [], "continuation_key": "0"}
        end = int(query["continuation_key"]) + self.PAGE
        page = [self._transaction(line) for line in lines[::-1][end - self.PAGE : end]]
        return 200, {"transactions": page, "continuation_key": str(end) if end < len(lines) else None}

    def _transaction(self, line):
        return {
            "entry_reference": None if line.pending else self.numbering + line.number,
            "transaction_id": secrets.token_hex(4),
            "transaction_amount": {"amount": str(abs(line.amount)), "currency": "USD"},
            "credit_debit_indicator": "DBIT" if line.amount < 0 else "CRDT",
            "status": "PDNG" if line.pending else "BOOK",
            "booking_date": None if line.pending else str(line.date),
            "value_date": str(line.date),
            "remittance_information": [line.text],
        }
