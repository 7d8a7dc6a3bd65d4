"""DuckDB, imported the quick way.

The `duckdb` package is a compiled core, and a builder of relations in Python that takes a sixth
of a cached answer's time to import. Connecting and executing need only the core. Its name is
private, so it is used only in the releases where that has been tested.
"""

from typing import TYPE_CHECKING

__all__ = ["duckdb"]

if TYPE_CHECKING:
    import duckdb
else:
    try:
        import _duckdb as duckdb
    except ImportError:
        import duckdb
    if not duckdb.__version__.startswith("2.0."):
        import duckdb
