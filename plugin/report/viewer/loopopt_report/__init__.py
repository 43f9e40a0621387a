"""Merges the JSON reports of a build, and shows or compares them."""
