"""Statements can be found by their account and days, and answers about doubtful lines are kept."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

_COLUMNS = ("account", "first_date", "last_date")


def upgrade() -> None:
    for name in _COLUMNS:
        op.add_column("statements", sa.Column(name, sa.String, nullable=False, server_default=""))
    op.create_index("ix_statements_days", "statements", ["ledger", "account", "last_date"])
    op.create_table(
        "line_answers",
        sa.Column("ledger", sa.String, primary_key=True),
        sa.Column("key", sa.String, primary_key=True),
        sa.Column("proposal", sa.String, nullable=False),
        sa.Column("commit", sa.String),
        sa.Column("body", sa.String, nullable=False),
    )
    statements = sa.table("statements", *map(sa.column, ("ledger", "id", "body", *_COLUMNS)))
    connection = op.get_bind()
    for ledger, name in connection.execute(sa.select(statements.c.ledger, statements.c.id)).all():
        is_this = sa.and_(statements.c.ledger == ledger, statements.c.id == name)
        statement = json.loads(connection.execute(sa.select(statements.c.body).where(is_this)).scalar_one())
        dates = [line["date"] for line in statement["lines"]]
        dates += [statement[key] for key in ("start", "end", "closing_date") if statement.get(key)]
        days = {"first_date": min(dates, default=""), "last_date": max(dates, default="")}
        connection.execute(statements.update().where(is_this).values(account=statement["account"], **days))
