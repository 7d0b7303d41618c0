"""Builds a discovery's prompts from the templates beside this file.

Held-out examples and the black box's source never reach a template.
"""

import re
from collections.abc import Sequence

from paircoder.events import Prompt
from paircoder.events.discovery import Mutation
from paircoder.log.discovery_state import Candidate, Discovery
from paircoder.log.state import State
from paircoder.prompting import joined, templates_in
from paircoder.records.blobs import Blob
from paircoder.synthesis.examples import Example

TEMPERATURE = 0.7
_MOST_EXAMPLES, _MOST_PICTURES, _MOST_FAILURES, _MOST_ANCESTORS = 40, 12, 3, 2

_templates = templates_in(__name__)


def mutation(planned: Mutation, state: State) -> Prompt:
    now = _of(state)
    parent = now.candidate(planned.parent) if planned.parent else None
    shown = _selection(now.in_stage, parent)
    ancestors = now.lineage(parent)[:-1][-_MOST_ANCESTORS:] if parent else []
    context = _context(state, shown) | {
        "sees": "A" not in state.blind,
        "parent": parent,
        "ancestors": ancestors[::-1],
        "others": [now.candidate(number) for number in planned.others],
        "regressions": [each for each in shown if each.key in planned.regressions],
        "failures": lambda candidate: _failing(shown, candidate)[:_MOST_FAILURES],
    }
    parts: list[str | Blob | None] = [_text("examples", **context)]
    for each in shown if context["pictures"] and context["sees"] else ():
        parts += [each.spelled(), each.picture]
    parts.append(_text("mutate", **context))
    system, keys = _text("mutate_role", **context), tuple(each.key for each in shown)
    return Prompt(system=system, parts=joined(parts), temperature=TEMPERATURE, shows=keys)


def query(size: int, state: State) -> Prompt:
    now = _of(state)
    shown = _selection(now.training, None)
    arity = len(shown[0].args) if shown else now.black_box.arity if now.black_box else None
    context = _context(state, shown) | {"size": size, "arity": arity}
    parts = joined([_text("examples", **context), _text("query", **context)])
    keys = tuple(each.key for each in shown)
    return Prompt(system=_text("query_role"), parts=parts, temperature=TEMPERATURE, shows=keys)


def _selection(examples: tuple[Example, ...], parent: Candidate | None) -> list[Example]:
    """If there are too many, picks some that the parent fails, then the rest by size."""
    most = _MOST_PICTURES if any(each.picture for each in examples) else _MOST_EXAMPLES
    if len(examples) <= most:
        return list(examples)
    failing = [each.key for each in _failing(examples, parent)[: most // 2]] if parent else []
    room = most - len(failing)
    chosen = {*failing, *(examples[len(examples) * place // room].key for place in range(room))}
    return [each for each in examples if each.key in chosen]


def _failing(examples: Sequence[Example], candidate: Candidate) -> list[Example]:
    return [each for each in examples if each.key not in candidate.passed]


def _context(state: State, shown: Sequence[Example]) -> dict[str, object]:
    pictures = any(each.picture for each in shown)
    has_decimals = any(re.search(r"\d[.,]\d", each.spelled()) for each in shown)
    about = {"examples": shown, "pictures": pictures, "has_decimals": has_decimals}
    return {"state": state, "now": state.discovery, **about}


def _of(state: State) -> Discovery:
    assert state.discovery
    return state.discovery


def _text(name: str, **context: object) -> str:
    return _templates.get_template(f"{name}.md").render(context).strip()
