"""Tokens for the HTTP API: each has a name for the audit log, a role, and perhaps only some ledgers."""

import os
import re
import secrets
from collections.abc import Sequence
from typing import Literal, Self

from pydantic import Field

from ledger_agents.domain.errors import NotFound, Refusal
from ledger_agents.domain.record import sha256
from ledger_agents.ledger.session import main_path
from ledger_agents.service.schemas import Document
from ledger_agents.store import audit, ledgers, tokens
from ledger_agents.store.database import Store, timestamp

Role = Literal["viewer", "proposer", "approver"]
"""Each role includes the rights of the roles before it."""

_PREFIX = "la_"  # lets a secret scanner recognise a token
_SECRET_BYTES = 32  # too many to guess, so a fast hash is enough
_NAME = re.compile(r"\w[\w.@+ -]{0,63}(?<! )")


class Token(Document):
    id: str
    name: str
    role: Role
    ledgers: list[str] | None = Field(description="Main files. Null allows every ledger.")
    created: str
    revoked: str | None

    @classmethod
    def of(cls, row: tokens.TokenRow, **more: str) -> Self:
        return cls.model_validate(row.model_dump() | more)


class NewToken(Token):
    token: str = Field(repr=False, description="The secret. It is not stored, and cannot be shown again.")


class TokenList(Document):
    tokens: list[Token]


def create_token(store: Store, name: str, role: Role, only: Sequence[str], actor: str) -> NewToken:
    """Creates a token, limited to the ledgers whose names or paths are in `only`. Tokens may share a name."""
    if not _NAME.fullmatch(name):
        raise Refusal("bad-name", f"{name!r} cannot name a token. Use up to 64 letters, digits, spaces and . @ + -")
    secret = _PREFIX + secrets.token_urlsafe(_SECRET_BYTES)
    mains = sorted({_main_of(store, ledger) for ledger in only}) or None
    row = tokens.TokenRow(
        id=secrets.token_hex(4), hash=_hash(secret), name=name, role=role, ledgers=mains, created=timestamp()
    )
    with store.writing() as session:
        session.add(row)
        audit.append_in(store, session, _event(row, "Creates", actor))
    return NewToken.of(row, token=secret)


def list_tokens(store: Store) -> TokenList:
    return TokenList(tokens=[Token.of(row) for row in tokens.all_tokens(store)])


def revoke_tokens(store: Store, id_or_name: str, actor: str) -> TokenList:
    """Revokes the token with this id, or every token with this name."""
    rows = [row for row in tokens.all_tokens(store) if id_or_name in (row.id, row.name)]
    if not rows:
        raise NotFound("unknown-token", f"No token has the id or name {id_or_name!r}. `token list` shows them.")
    with store.writing() as session:
        for row in rows:
            if not row.revoked:
                row.revoked = timestamp()
                session.add(row)
                audit.append_in(store, session, _event(row, "Revokes", actor))
    return TokenList(tokens=[Token.of(row) for row in rows])


def by_secret(store: Store, secret: str) -> Token | None:
    row = tokens.live(store, hash=_hash(secret))
    return Token.of(row) if row else None


def by_id(store: Store, token_id: str) -> Token | None:
    row = tokens.live(store, id=token_id)
    return Token.of(row) if row else None


def _main_of(store: Store, ledger: str) -> str:
    if path := main_path(ledger) if os.path.isfile(ledger) else ledgers.path_of(store, ledger):
        return path
    raise NotFound("unknown-ledger", f"There is no file or added ledger named {ledger}. `ledger list` shows the names.")


def _hash(secret: str) -> str:
    return sha256(secret.encode(errors="replace"))


def _event(row: tokens.TokenRow, verb: str, actor: str) -> audit.Event:
    said = f"{verb} the {row.role} token {row.id} for {row.name}."
    detail = {"ledgers": row.ledgers}
    return audit.Event(run="", ledger="", agent="person", kind="token", actor=actor, said=said, detail=detail)
