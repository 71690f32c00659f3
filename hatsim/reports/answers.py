"""Phrases for the sentences that open a report. They claim no more than the intervals show."""

from collections.abc import Mapping
from typing import Any

from hatsim.reports.table import SHARE, EstimateCell, shown


def rate_in_words(rate: Mapping[str, Any]) -> str:
    value, interval = shown(EstimateCell.of(rate, SHARE))
    return f"{value} (95% interval {interval})" if interval else value


def beside_par(rate: Mapping[str, Any], par: float) -> str:
    """Says whether a win rate's interval lies above or below par."""
    if rate["low"] is not None and rate["low"] > par:
        return f"above par ({par:.1%})"
    if rate["high"] is not None and rate["high"] < par:
        return f"below par ({par:.1%})"
    return f"which is not clearly above or below par ({par:.1%})"
