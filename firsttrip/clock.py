"""The time as the store keeps it: in UTC, without a zone."""

from datetime import datetime, timezone


def now() -> datetime:
    return datetime.now(timezone.utc).replace(tzinfo=None)


def epoch_seconds(time: datetime) -> float:
    return time.replace(tzinfo=timezone.utc).timestamp()


def iso(time: datetime) -> str:
    return f"{time.isoformat(timespec='milliseconds')}Z"
