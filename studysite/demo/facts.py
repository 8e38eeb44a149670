"""The facts that all three sites hold."""

import random
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML


def slug(text: str) -> str:
    return re.sub(r"\W+", "-", text.lower()).strip("-")


@dataclass(frozen=True)
class Fact:
    service: str
    aspect: str
    title: str
    sentence: str
    answer: str
    choices: list[str]


@cache
def source() -> Any:
    return YAML(typ="safe").load(Path(__file__).with_name("services.yaml"))


def facts_of(service: str) -> list[Fact]:
    facts = []
    for name, aspect in source()["aspects"].items():
        chance = random.Random(f"{service} {name}")
        values = sorted(chance.sample(aspect["values"], 4))
        value, worded = chance.choice(values), f"{{}} {aspect['unit']}".strip().format
        facts.append(
            Fact(service, name, aspect["title"], aspect["fact"].format(value), worded(value), list(map(worded, values)))
        )
    return facts
