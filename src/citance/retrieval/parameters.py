"""Checks on the parameters that users give to methods."""

from citance.core.errors import UsageError


def check_range(name: str, value: float, low: float, high: float) -> None:
    if not low <= value <= high:
        raise UsageError(f"{name} must be between {low:g} and {high:g}, not {value:g}.")
