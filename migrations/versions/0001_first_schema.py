"""Tenants, keys, campaigns, their logs, undo states, table packs and tokens."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

Moment = sa.DateTime(timezone=True)


def required(name: str, kind: Any = sa.Text, *more: Any, **options: Any) -> sa.Column[Any]:
    return sa.Column(name, kind, *more, nullable=False, autoincrement=False, **options)


def campaign_id(primary_key: bool = True) -> sa.Column[Any]:
    return required("campaign_id", sa.Uuid, sa.ForeignKey("campaigns.id", ondelete="CASCADE"), primary_key=primary_key)


def created_at() -> sa.Column[Any]:
    return required("created_at", Moment, server_default=sa.func.now())


def index_where_set(name: str, table: str, *columns: str, unique: bool = False) -> None:
    op.create_index(name, table, list(columns), unique=unique, postgresql_where=sa.text(f"{columns[-1]} IS NOT NULL"))


def upgrade() -> None:
    tenants = op.create_table("tenants", required("id", primary_key=True), created_at())
    op.bulk_insert(tenants, [{"id": "default"}])
    op.create_table(
        "api_keys",
        required("id", primary_key=True),
        required("tenant_id", sa.Text, sa.ForeignKey("tenants.id")),
        required("hash", unique=True),
        created_at(),
    )
    op.create_table(
        "campaigns",
        required("id", sa.Uuid, primary_key=True),
        required("tenant_id", sa.Text, sa.ForeignKey("tenants.id")),
        required("name"),
        sa.Column("external_id", sa.Text),
        required("ruleset"),
        required("seed"),
        required("setup"),
        required("version", sa.Integer),
        required("digest"),
        required("position", sa.BigInteger),
        required("state"),
        sa.Column("pause", sa.Text),
        required("undoable"),
        required("undo_depth", sa.Integer),
        sa.Column("deadline", Moment),
        created_at(),
    )
    op.create_index("campaigns_by_tenant", "campaigns", ["tenant_id", "created_at", "id"])
    index_where_set("campaigns_by_external_id", "campaigns", "tenant_id", "external_id")
    index_where_set("campaigns_by_deadline", "campaigns", "deadline")
    op.create_table(
        "creations",
        required("tenant_id", primary_key=True),
        required("key", primary_key=True),
        campaign_id(primary_key=False),
        required("fingerprint"),
        required("answer"),
    )
    op.create_index("creations_by_campaign", "creations", ["campaign_id"])
    op.create_table(
        "entries",
        campaign_id(),
        required("version", sa.Integer, primary_key=True),
        required("caller"),
        sa.Column("key", sa.Text),
        sa.Column("fingerprint", sa.Text),
        sa.Column("span", sa.Integer),
        required("result"),
        required("secrecy"),
        sa.Column("failure", sa.Text),
    )
    index_where_set("entries_by_key", "entries", "campaign_id", "caller", "key", unique=True)
    op.create_table("undo_states", campaign_id(), required("slot", sa.Integer, primary_key=True), required("state"))
    op.create_table("packs", campaign_id(), required("digest", primary_key=True), required("body"))
    op.create_table(
        "tokens",
        campaign_id(),
        required("id", primary_key=True),
        required("role"),
        required("characters", sa.ARRAY(sa.Text)),
        sa.Column("label", sa.Text),
        sa.Column("hash", sa.Text),
        sa.Column("expires_at", Moment),
        sa.Column("code_hash", sa.Text),
        sa.Column("code_expires_at", Moment),
        created_at(),
    )
    index_where_set("tokens_by_code", "tokens", "code_hash")
