import pytest

from paircoder import Limits, MemoryStore
from paircoder.inputs.task import prepare
from tests.tiers import using
from toolchains import NAMES
from ui.examples import FOLDER, examples


def test_every_listed_toolchain_has_an_example():
    assert {each.toolchain for each in examples().values()} >= set(NAMES)


@pytest.mark.parametrize(
    "example", [using(each.toolchain, each, id=name) for name, each in examples().items()]
)
def test_each_is_a_task_that_can_start_and_has_something_to_show(example):
    brief, toolchain = prepare(example.task, MemoryStore(), Limits(), default="svg")
    assert (toolchain.name, brief.notes) == (example.toolchain, ())
    assert example.teaser or (FOLDER / example.thumbnail).is_file()
