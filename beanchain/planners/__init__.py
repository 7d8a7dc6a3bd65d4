"""Planners choose operations: the built-in one, a model, or the replay of a fixed list."""
