"""Amounts of resources and percentages, as the API writes them and as its controllers count them."""

import math
import re
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

QUANTITY = re.compile(r"([+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d{1,12})?)([numkMGTPE]|[KMGTPE]i)?")
DECIMAL = {suffix: Fraction(1000) ** power for power, suffix in enumerate(("n", "u", "m", "", *"kMGTPE"), -3)}
BINARY = {f"{letter}i": 1024**power for power, letter in enumerate("KMGTPE", 1)}
UNITS = {**DECIMAL, **BINARY}
# The server takes any exponent. Past these, a number is no different to the scheduler, and takes long to work out.
SMALLEST, LARGEST = Decimal("1e-30"), Decimal("1e30")


def parse(quantity: str) -> tuple[Fraction, str]:
    """Its exact value, and the suffix that it was written with."""
    if not (match := QUANTITY.fullmatch(quantity)):
        raise ValueError("is not a quantity")
    number, suffix = Decimal(match[1]), match[2] or ""
    size = number and +min(max(number.copy_abs(), SMALLEST), LARGEST)
    return Fraction(size.copy_sign(number)) * UNITS[suffix], suffix


def spelled(value: Fraction, suffix: str) -> str:
    """Rounded up to a whole number of that unit."""
    return f"{math.ceil(value / UNITS[suffix])}{suffix}"


@lru_cache(4096)
def amount(resource: str, quantity: str) -> int:
    """CPU is counted in thousandths, and all else in whole units. Both round up."""
    return math.ceil(parse(quantity)[0] * (1000 if resource == "cpu" else 1))


def scaled(value: int | str, total: int, *, round_up: bool) -> int:
    """A field that is a number, or a percentage of the total. Each controller has its own way to round."""
    if not str(value).endswith("%"):
        return int(value)
    whole, rest = divmod(int(str(value)[:-1]) * total, 100)
    return whole + 1 if rest and round_up else whole


def in_words(resource: str, number: int) -> str:
    if resource == "cpu":
        return f"{number}m CPU" if number % 1000 else f"{number // 1000} CPU{'s' * (number != 1000)}"
    if resource in ("memory", "ephemeral-storage") or resource.startswith("hugepages-"):
        size = f"{math.ceil(number / BINARY['Mi'])}Mi" if number % BINARY["Gi"] else f"{number // BINARY['Gi']}Gi"
        return f"{size} of {resource}"
    return f"{number} pod slot{'s' * (number != 1)}" if resource == "pods" else f"{number} {resource}"
