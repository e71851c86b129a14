"""The trained weights that ship with the package. `groupfaq train` rebuilds them."""

from pathlib import Path

from core.errors import UserError

SHIPPED = Path(__file__).parent


def trained(folder: Path, name: str) -> Path:
    if not (folder / name).is_file():
        raise UserError(f"{folder} has no {name}. Make it with `groupfaq train`, or unset models.weights.")
    return folder / name
