"""Runs Python handlers for the warehouse, in a process of their own."""
