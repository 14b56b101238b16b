"""Asking for an update."""

from functools import partial

from engine.sources.movielens.releases import FULL
from tui.dialogs.dialog import Confirm
from tui.shell import Shell
from tui.widgets.update_offer import UpdateOffer
from tui.wording import QUIET, lines, text


async def ask_to_update(app: Shell) -> None:
    """Where the size, the time and the terms were on the screen already, the key is the yes."""
    updates, offer = app.updates, app.updates.offer()

    def start() -> None:
        updates.start(offer)
        app.screen.query(UpdateOffer).set(display=False)
        app.say("Updating. Search and rate meanwhile.")

    if updates.is_running:
        app.say("An update is under way. Ctrl+X cancels it.")
    elif updates.other_copy:
        accept = partial(updates.get_ratings, other_copy=True)
        question, updates.other_copy = text(updates.other_copy), ""
        await app.push_screen(Confirm(f"Get {FULL} from its other copy?", question, accept))
    elif any(
        shown.display and shown.sighting.was_seen_at(app.input_time)
        for shown in app.screen.query(UpdateOffer)
    ):
        start()
    else:
        age = f"Your films were {offer.age}. " * bool(offer.fetched_on)
        cost = text(age, "It takes ", (offer.cost, "bold"), ", in the background.")
        sources = (lines("", text((source, QUIET))) for source in offer.sources)
        await app.push_screen(Confirm(f"{offer.title}?", lines(cost, *sources), start))
