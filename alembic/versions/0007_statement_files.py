"""Statement files are kept, with how each was read and what is remembered from it. Statuses are no longer stored."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "statement_files",
        sa.Column("hash", sa.String, primary_key=True),
        sa.Column("series", sa.String, nullable=False),
        sa.Column("spans", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "readings",
        sa.Column("ledger", sa.String, primary_key=True),
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("file", sa.String, nullable=False),
        sa.Column("body", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "remembered_answers",
        sa.Column("seq", sa.Integer, primary_key=True),
        sa.Column("ledger", sa.String, nullable=False),
        sa.Column("reading", sa.String, nullable=False),
        sa.Column("by_approver", sa.Boolean, nullable=False),
        sa.Column("commit", sa.String),
        sa.Column("body", sa.String, nullable=False),
    )
    op.create_index("ix_remembered_answers_reading", "remembered_answers", ["ledger", "reading"])
    op.drop_table("standings")
    op.create_table(
        "cache",
        sa.Column("ledger", sa.String, primary_key=True),
        sa.Column("name", sa.String, primary_key=True),
        sa.Column("key", sa.String, nullable=False),
        sa.Column("body", sa.String, nullable=False),
    )
