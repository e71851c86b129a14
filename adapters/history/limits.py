"""How large a file may be. Each limit is far above real use, and docs/import.md lists them."""

MEGABYTE = 1024 * 1024

MAX_FILE_BYTES = 2048 * MEGABYTE
# An .xlsx file's texts, unpacked.
MAX_SHARED_TEXT_BYTES = 128 * MEGABYTE
# How many times its packed size a large part of an .xlsx file may have.
MAX_PACKING = 100
# Excel's own.
MAX_ROWS = 1_048_576
# One line, table row or JSON record. ChatLab keeps whole avatars in its records.
MAX_RECORD_CHARS = 4_000_000
MAX_NESTING = 32
MAX_GROUPS = 10_000
# Ids and names.
MAX_NAME_CHARS = 500
