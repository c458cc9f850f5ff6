"""Checks on the parameters that users give to methods."""

from collections.abc import Collection

from citance.core.errors import UsageError, unknown


def check_range(name: str, value: float, low: float, high: float) -> None:
    if not low <= value <= high:
        raise UsageError(f"{name} must be between {low:g} and {high:g}, not {value:g}.")


def check_choice(name: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise unknown(name, value, choices)
