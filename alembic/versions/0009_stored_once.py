"""Records that the database never searches are compressed, and statements and runs can share their lines."""

import sqlalchemy as sa
from alembic import op

from ledger_agents.store.packed import pack

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.create_table(
        "pieces",
        sa.Column("series", sa.String, primary_key=True),
        sa.Column("stop", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("start", sa.Integer, nullable=False),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
    op.add_column("statements", sa.Column("series", sa.String, nullable=False, server_default=""))
    # An old statement or run keeps its lines inside its record.
    _compress("statements", ("ledger", "id"), "body", b'{"statement":%b}')
    _compress("runs", ("seq",), "document", b'{"document":%b}')
    _compress("proposals", ("ledger", "id"), "body")
    _compress("night_reports", ("night", "ledger"), "body")


def _compress(name: str, keys: tuple[str, ...], column: str, form: bytes = b"%b") -> None:
    with op.batch_alter_table(name) as batch:
        batch.alter_column(column, type_=sa.LargeBinary, postgresql_using=f"convert_to({column}, 'UTF8')")
    connection, record = op.get_bind(), sa.column(column, sa.LargeBinary)
    table = sa.table(name, record, *map(sa.column, keys))
    for row in connection.execute(sa.select(*(table.c[key] for key in keys)).where(record.is_not(None))).all():
        is_this = sa.and_(*(table.c[key] == value for key, value in zip(keys, row, strict=True)))
        text = connection.execute(sa.select(record).where(is_this)).scalar_one()
        connection.execute(table.update().where(is_this).values({column: pack(form % text)}))
