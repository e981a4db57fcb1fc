"""The service's settings. Each comes from the environment as ROUNDKEEPER_ and its name in capitals."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BeforeValidator, Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from roundkeeper.limits import Limits
from roundkeeper.refusals import InvalidInput

_SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": 86400}


class Rate(NamedTuple):
    calls: int
    seconds: int


def _rate(text: Any) -> Any:
    if not isinstance(text, str):
        return text
    if text.lower() == "off":
        return None
    match = re.fullmatch(r"([1-9][0-9]{0,8})(?: ?(?:/|per) ?(second|minute|hour|day))?", text.strip().lower())
    if not match:
        raise ValueError("write it as 600/minute (or second, hour, day), or as off")
    return Rate(int(match[1]), _SECONDS[match[2] or "minute"])


RateSetting = Annotated[Rate | None, NoDecode, BeforeValidator(_rate)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="ROUNDKEEPER_", env_nested_delimiter="_", env_nested_max_split=1, env_ignore_empty=True, frozen=True
    )

    database_url: SecretStr | None = None
    redis_url: SecretStr | None = None
    # A key of the tenant `default`. It is never stored, so changing it here revokes the old one.
    api_key: SecretStr | None = None
    data_dir: Path | None = None
    postgres_bin: Path | None = None
    redis_bin: Path | None = None
    migrate: bool = True
    pool_size: int = Field(10, ge=2, le=1000)
    database_timeout: float = Field(10, gt=0)
    rate_limit: RateSetting = Rate(60_000, 60)
    join_rate_limit: RateSetting = Rate(10, 60)
    feed_heartbeat_seconds: float = Field(15, gt=0)
    feed_poll_seconds: float = Field(2, gt=0)
    feed_stall_seconds: float = Field(30, gt=0)
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    # ROUNDKEEPER_LIMIT_BODY_BYTES and so on.
    limit: Limits = Limits()

    @field_validator("database_url")
    @classmethod
    def _is_postgres(cls, url: SecretStr | None) -> SecretStr | None:
        if url is None:
            return None
        plain, count = re.subn(r"^postgres(ql)?(\+\w+)?://", "postgresql://", url.get_secret_value())
        if not count:
            raise ValueError("it must start with postgresql:// or postgres://")
        return SecretStr(plain)

    @field_validator("redis_url")
    @classmethod
    def _is_redis(cls, url: SecretStr | None) -> SecretStr | None:
        if url is not None and not url.get_secret_value().startswith(("redis://", "rediss://", "unix://")):
            raise ValueError("it must start with redis://, rediss:// or unix://")
        return url


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        first = error.errors()[0]
        name = "_".join(map(str, first["loc"])).upper()
        raise InvalidInput(f"ROUNDKEEPER_{name}: {first['msg'].removeprefix('Value error, ')}.") from None
