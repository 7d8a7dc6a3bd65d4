"""A statement from an OFX or QFX file, of version 1 (SGML) or 2 (XML)."""

from beanchain.tables.statement.ofx.reader import read

__all__ = ["read"]
