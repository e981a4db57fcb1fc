"""What one request may ask for. Work is counted, never timed, so that a limit falls the same way on every replica."""

from annotated_types import Le
from pydantic import BaseModel, ConfigDict, Field

from roundkeeper.refusals import OverLimit

MIB = 1024 * 1024


class Limits(BaseModel):
    """Each is a setting. Its upper bound is the ceiling under which logs are replayed."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    body_bytes: int = Field(2 * MIB, ge=1024, le=64 * MIB)
    import_bytes: int = Field(128 * MIB, ge=1024, le=16384 * MIB)
    formula_length: int = Field(1_000, ge=1, le=10_000)
    formula_depth: int = Field(32, ge=1, le=64)
    formula_dice: int = Field(10_000, ge=1, le=1_000_000)
    characters: int = Field(200, ge=1, le=2_000)
    combatants: int = Field(100, ge=2, le=1_000)
    commands: int = Field(1_000, ge=1, le=100_000)
    table_rows: int = Field(10_000, ge=1, le=100_000)
    table_depth: int = Field(5, ge=1, le=20)
    tables: int = Field(100, ge=1, le=1_000)
    draw_count: int = Field(1_000, ge=1, le=100_000)
    graphql_depth: int = Field(15, ge=1, le=100)
    graphql_aliases: int = Field(30, ge=0, le=1_000)
    work: int = Field(100_000, ge=1, le=1_000_000)
    grid_side: int = Field(100, ge=2, le=500)
    sheet_number: int = Field(10_000, ge=100, le=1_000_000)
    odds_work: int = Field(2_000_000, ge=1, le=100_000_000)
    simulated_fights: int = Field(2_000, ge=1, le=1_000_000)
    simulation_work: int = Field(1_000_000, ge=1, le=1_000_000_000)
    page_size: int = Field(1_000, ge=1, le=10_000)
    tokens: int = Field(1_000, ge=1, le=100_000)


DEFAULT_LIMITS = Limits()
CEILING = Limits.model_validate(
    {name: next(b.le for b in field.metadata if isinstance(b, Le)) for name, field in Limits.model_fields.items()}
)


class Heavy(Exception):
    """The work is too long for an event loop. Whoever set `Work.light` runs it again elsewhere."""


class Work:
    """One request's count of dice, drawn rows and automatic actions."""

    __slots__ = ("light", "limit", "used")

    def __init__(self, limit: int, light: int | None = None) -> None:
        self.limit = limit
        self.light = light
        self.used = 0

    def spend(self, amount: int = 1) -> None:
        self.used += amount
        if self.used > self.limit:
            raise OverLimit(
                f"This request needs more than {self.limit:,} dice, drawn rows and automatic actions together."
            )
        if self.light is not None and self.used > self.light:
            raise Heavy
