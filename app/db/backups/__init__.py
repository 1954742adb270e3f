"""Backups: every table's rows in one file, taken and restored over an ordinary connection."""
