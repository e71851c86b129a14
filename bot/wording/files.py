"""Why a file was refused, in the reader's language."""

from adapters.history import FileError
from core.chat.text import Language
from core.errors import UserError


def explain(error: UserError, language: Language) -> str:
    return error.text(language) if isinstance(error, FileError) else str(error)
