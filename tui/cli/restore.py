"""`movierec restore`."""

import sys
from pathlib import Path

import click

from engine.core.home import Home
from engine.library import backups
from engine.library.backup_folder import Backup, BackupFolder
from tui.cli.options import json_option
from tui.cli.output import print_json, say
from tui.cli.table import print_table
from tui.cli.windows import TypedPath


@click.command()
@click.argument("backup", type=TypedPath(readable=False), required=False)
@click.option("--list", "only_list", is_flag=True, help="Show the backups, and change nothing.")
@json_option
def restore(backup: Path | None, only_list: bool, as_json: bool) -> None:
    """Go back to a backup of the library, by default the latest that is sound.

    BACKUP is a file, or a number from the list. The library that it replaces is kept.
    """
    library = Home.locate().library
    folder = BackupFolder(library)
    if only_list and as_json:
        best = folder.best()
        print_json([_record(each, each == best) for each in reversed(folder.backups())])
        return
    if only_list or not (backup or as_json):
        best = folder.best()
        print_table([_row(each, each == best) for each in reversed(folder.backups())])
        if only_list:
            say(f"They are in {folder.path}." if best else "There is no sound backup yet.")
            return
        if best and sys.stdin.isatty():
            backup = Path(click.prompt("Restore which?", default=best.name, err=True))
    restored = backups.restore(library, backup and folder.named(backup))
    if as_json:
        print_json({"replaced": restored.replaced and str(restored.replaced)})
    say(restored.summary)
    if restored.replaced:
        say(f"The library that it replaced is kept as {restored.replaced}.")


def _row(backup: Backup, is_best: bool) -> dict[str, object]:
    return {
        "Backup": backup.name + " (default)" * is_best,
        "Saved": backup.saved_at,
        "Holds": backup.holdings or "damaged, so skipped",
        "When": backup.occasion.replace("-", " "),
    }


def _record(backup: Backup, is_best: bool) -> dict[str, object]:
    profiles = backup.holdings.profiles if backup.holdings else {}
    return {
        "path": str(backup.path),
        "saved_at": backup.saved_at,
        "default": is_best,
        "damaged": backup.holdings is None,
        "profiles": {name: tally._asdict() for name, tally in profiles.items()},
    }
