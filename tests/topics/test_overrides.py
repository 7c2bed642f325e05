"""A flow names an override only where the call can run it."""

from wikigen.graph.memory import MemoryGraph
from wikigen.graph.stores import whole_graph
from wikigen.llm.call_chains import CallChains
from wikigen.pages.code_usage import CodeUsage
from wikigen.topics.product import ProductCode

MODELS = """
class Record:
    def save(self):
        print(self)

class Visit(Record):
    pass

class Topic(Record):
    def save(self):
        print(1)

def mark_read():
    Visit().save()
"""


def test_a_short_inherited_method_does_not_lead_to_a_siblings_override(repo):
    repo.commit("Start", {"forum/models.py": MODELS})
    corpus = repo.corpus()
    usage = CodeUsage(corpus, MemoryGraph(*whole_graph(corpus)))
    definitions = [each for each in corpus.code.symbols.values() if each.is_definition]
    product = ProductCode(
        corpus, definitions, usage.calls, {}, [], "forum", False, {}, {}, usage.users, set()
    )
    assert [step.symbol for step in product.calls["forum/models.py::mark_read"]] == [
        "forum/models.py::Record.save"
    ]


def test_a_chain_for_a_model_has_only_the_overrides_that_a_call_can_run(repo):
    repo.commit("Start", {"forum/models.py": MODELS + "\ndef store(record: Record):\n    record.save()\n"})
    corpus = repo.corpus()
    chains = CallChains(corpus, MemoryGraph(*whole_graph(corpus)), {})

    def beneath(name):
        return [node.partition("::")[2] for node in chains.beneath(f"forum/models.py::{name}")]

    assert beneath("mark_read") == ["mark_read", "Record.save"]
    assert beneath("store") == ["store", "Record.save", "Topic.save"]
