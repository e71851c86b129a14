"""A file's faults, kept as values so that they can be told in either language."""

from adapters.history.causes import Cause, Unit
from core.chat.text import Language
from core.errors import UserError

Place = tuple[Unit, int]


class Fault(Exception):
    """A bad value, found where its place in the file is not known. `Source.at` adds that."""

    def __init__(self, cause: Cause, **values: object) -> None:
        self.cause = cause
        self.values = values


class FileError(UserError):
    def __init__(self, file: str, fault: Fault, place: Place | None = None) -> None:
        self.file = file
        self.fault = fault
        self.place = place
        super().__init__(self.text("en"))

    def text(self, language: Language) -> str:
        which = int(language == "zh")
        comma, colon = ((", ", ": "), ("，", "："))[which]
        place = comma + self.place[0].value[which].format(number=self.place[1]) if self.place else ""
        return f"{self.file}{place}{colon}{self.fault.cause.value[which].format(**self.fault.values)}"
