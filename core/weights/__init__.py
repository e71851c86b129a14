"""The trained weights that ship with the package. `groupfaq train` rebuilds them."""

from pathlib import Path

SHIPPED = Path(__file__).parent
