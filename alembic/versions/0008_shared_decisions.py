"""The decisions that a ledger's decisions file held when it was last compared with the database."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "shared_decisions",
        sa.Column("ledger", sa.String, primary_key=True),
        sa.Column("body", sa.String, nullable=False),
    )
