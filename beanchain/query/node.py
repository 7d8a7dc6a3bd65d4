"""What every piece of a question's tree is: frozen, and strict about its keys."""

from msgspec import Struct


class Part(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A piece of a node that has only one form, and so needs no `type`."""


class Node(Part, frozen=True, tag_field="type"):
    pass
