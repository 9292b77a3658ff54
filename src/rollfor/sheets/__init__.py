"""Importing character sheets: one reader for each outside format, each leading to a native sheet."""

from rollfor.sheets.reading import Imported, read_sheets
from rollfor.sheets.updating import update_sheet

__all__ = ["Imported", "read_sheets", "update_sheet"]
