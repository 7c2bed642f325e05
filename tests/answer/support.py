from wikigen.answer.targets import resolve_target
from wikigen.model.answers import Question, Turn


def ask(reader, text, *earlier, at=None):
    focus = at and resolve_target(reader.store().catalog, at)
    return reader.answer(Question(text, tuple(Turn(asked, "") for asked in earlier), focus))
