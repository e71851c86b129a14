"""The groupfaq command."""

import gc
import io
import sys

import typer

from bot.cli import demo, digest, doctor, importing, models, replay, run, share, stored
from bot.cli.options import Config
from bot.cli.terminal import complain
from core.errors import UserError

# With the default of 700, a fifth of the time that a large FAQ takes to load goes on looking for garbage.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command()(run.run)
app.command()(demo.demo)
app.command()(replay.replay)
app.command("import")(importing.import_file)
app.command()(importing.imports)
app.command()(importing.undo)
app.command()(stored.ask)
app.command()(stored.groups)
app.command()(digest.digest)
app.command()(stored.export)
app.command()(stored.link)
app.command()(share.share)
app.command()(stored.timezone)
app.command()(stored.delete)
app.command()(doctor.doctor)
app.command()(stored.backup)
app.command()(models.train)
app.command("eval")(models.evaluate)


@app.callback()
def before_any_command(context: typer.Context, config: Config = None) -> None:
    """Learns a Telegram, WeChat or QQ group's FAQ from its chat, and answers repeats."""
    if config and context.invoked_subcommand:
        context.default_map = {context.invoked_subcommand: {"config": config}}


def main() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # Redirected output on Windows would otherwise be in a code page without Chinese or emoji.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        app()
    except UserError as error:
        complain(str(error))
        sys.exit(1)
    except OSError as error:
        complain(f"Cannot use {error.filename}: {error.strerror}." if error.filename else str(error))
        sys.exit(1)
    finally:
        # Spares the exit a search for garbage through all that was loaded.
        gc.freeze()
