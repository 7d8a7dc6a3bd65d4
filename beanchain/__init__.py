"""Ask a Beancount ledger a question in plain language, and see every step of the answer.

The command line is the public interface. Every module below this one is internal.
"""

__version__ = "0.1.0"
__all__ = ["__version__"]
