"""The report of a tournament or a study: one HTML page, and its plots and tables as files."""

from hatsim.reports.curves import study_figure
from hatsim.reports.exports import FIGURE_KINDS, TABLE_KINDS, export_figures, export_tables
from hatsim.reports.page import REPORT, write_report

__all__ = [
    "FIGURE_KINDS",
    "REPORT",
    "TABLE_KINDS",
    "export_figures",
    "export_tables",
    "study_figure",
    "write_report",
]
