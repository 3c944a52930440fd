"""Source types. A type's target and members are read on first use, while its image is open."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any


@dataclass(frozen=True)
class Type:
    name: str  # spelt as in C: "size_t", "struct file*"
    kind: str  # such as "integer", "enum", "pointer", "struct" or "variant"
    size: int
    count: int  # of an array's elements
    is_signed: bool
    _node: int = field(repr=False, compare=False)
    _ask: Callable[[str, int], Any] = field(repr=False, compare=False)

    @cached_property
    def target(self) -> Type:
        """What a pointer or reference leads to, or an array's element."""
        return Type(**self._ask("target", self._node), _ask=self._ask)

    @cached_property
    def members(self) -> list[Member]:
        """Fields, bases, enumerators or variants."""
        return [Member(**each | {"type": each["type"] and Type(**each["type"], _ask=self._ask)})
                for each in self._ask("members", self._node)]


@dataclass(frozen=True)
class Member:
    role: str  # such as "field", "base", "enumerator", "discriminant" or "variant"
    name: str | None
    type: Type | None  # None for an enumerator
    bit_offset: int
    bit_count: int  # 0 unless it is a bitfield
    value: int  # of an enumerator or a variant
