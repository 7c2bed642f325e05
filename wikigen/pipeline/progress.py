"""How a build tells what it is doing. This base class tells nobody."""


class Progress:
    def stage(self, name: str) -> None:
        """The stage before has ended, and this one begins."""

    def detail(self, text: str) -> None:
        """How far the present stage has come."""

    def note(self, text: str) -> None:
        """Something worth knowing that is no warning."""
