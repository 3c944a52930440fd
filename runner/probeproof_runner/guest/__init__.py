"""Booting a guest, and reading what it did."""
