"""Keeping the user's work: saving, asking before it is lost, autosave and recovery."""

from explorer.keeping.keeper import Keeper

__all__ = ["Keeper"]
