"""A ledger as text. Variants edit the text, so that the product's loader has no part in them."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from beanchain.decoding import read_text

ACCOUNT = r"[^\W\d_a-z][\w-]*(?::[^\W_a-z][\w-]*)+"
_STRING = r'"(?:[^"\\]|\\.)*"'
_TOKEN = re.compile(
    rf"""(?P<setting>^(?:include|plugin)\b.*)
    |(?P<comment>;.*|^[*\#].*)
    |(?P<string>{_STRING})
    |(?P<date>\b\d{{4}}[-/]\d\d?[-/]\d\d?\b)
    |(?P<account>\b{ACCOUNT})
    |(?P<tag>\#[\w./-]+)
    |(?P<link>\^[\w./-]+)
    |(?P<key>\b[a-z][\w-]*:)
    |(?P<currency>\b[A-Z][A-Z0-9._-]*[A-Z0-9]\b)""",
    re.MULTILINE | re.VERBOSE,
)
_PAYEE = re.compile(rf'^\d\S+[ \t]+(?:txn|\S)[ \t]+({_STRING})[ \t]+"', re.MULTILINE)
_VALUE = re.compile(rf"^[ \t]+[a-z][\w-]*:[ \t]+({_STRING})", re.MULTILINE)
_INCLUDE = re.compile(r'^include\s+"([^"]+)"', re.MULTILINE)
Edit = Callable[[str], str]


@dataclass(frozen=True)
class Books:
    main: str
    texts: Mapping[str, str]  # by path, from the folder that holds them all

    @classmethod
    def read(cls, main: Path) -> Self | None:
        """None if a copy would not stand alone, since a file is included by its full path."""
        queue, texts = [main.resolve()], {}
        for path in queue:
            texts[path] = re.sub("\r\n?", "\n", read_text(path, "ledger").text)
            for pattern in _INCLUDE.findall(texts[path]):
                if Path(pattern).is_absolute():
                    return None
                included = sorted(each.resolve() for each in path.parent.glob(pattern))
                queue += [each for each in included if each not in queue]
        folder = os.path.commonpath([path.parent for path in texts])
        named = {str(path.relative_to(folder)): text for path, text in texts.items()}
        return cls(next(iter(named)), named)

    def edited(self, edit: Edit) -> dict[str, str]:
        return {name: edit(text) for name, text in self.texts.items()}

    def rewritten(self, **edits: Edit) -> dict[str, str]:
        """The files, with each kind of token (account, string, tag, link, date) edited."""

        def token(found: re.Match[str]) -> str:
            edit = edits.get(found.lastgroup or "")
            return edit(found[0]) if edit else found[0]

        return self.edited(lambda text: _TOKEN.sub(token, text))

    def tokens(self, kind: str) -> list[str]:
        return sorted(self._tokens.get(kind, ()))

    @cached_property
    def payees(self) -> list[str]:
        return self._strings(_PAYEE)

    @cached_property
    def metadata_values(self) -> list[str]:
        return self._strings(_VALUE)

    def _strings(self, pattern: re.Pattern[str]) -> list[str]:
        return sorted({s[1:-1] for text in self.texts.values() for s in pattern.findall(text)})

    @cached_property
    def _tokens(self) -> dict[str, set[str]]:
        tokens: dict[str, set[str]] = {}
        for text in self.texts.values():
            for found in _TOKEN.finditer(text):
                tokens.setdefault(found.lastgroup or "", set()).add(found[0])
        return tokens
