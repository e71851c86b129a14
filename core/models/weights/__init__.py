"""The trained weights that ship with the package, each with its thresholds. `groupfaq train` rebuilds them."""

from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from core.errors import UserError

Thresholds = TypeVar("Thresholds")

SHIPPED = Path(__file__).parent


def trained(folder: Path, name: str) -> Path:
    if not (folder / name).is_file():
        raise UserError(f"{folder} has no {name}. Make it with `groupfaq train`, or unset models.weights.")
    return folder / name


def thresholds_of(weights_file: Path, kind: type[Thresholds]) -> Thresholds:
    """From the file beside the weights, and never from another folder's."""
    file = trained(weights_file.parent, f"{weights_file.stem}.json")
    try:
        return TypeAdapter(kind).validate_json(file.read_bytes())
    except ValidationError as invalid:
        error = invalid.errors()[0]
        raise UserError(f"{file}: {' '.join(map(str, error['loc']))} {error['msg'].lower()}.") from None
