"""`dead-letters`: the messages that could not be processed."""

import typer

from roadsight.cli.terminal import Json, print_rows, say

app = typer.Typer(
    help="List and replay what could not be processed.", no_args_is_help=True
)


@app.command("list")
def list_letters(as_json: Json = False) -> None:
    """List those that have not been replayed."""
    from datetime import UTC

    from roadsight.passages import iso_time

    from ..common.dead_letters import waiting_letters
    from ..common.settings import read_settings

    with waiting_letters(read_settings(), take=False) as letters:
        rows = (
            {
                "failed_at": iso_time(each.failed_at.ToDatetime(UTC)),
                "service": each.service,
                "camera": each.key.decode(errors="replace"),
                "topic": each.topic,
                "partition": each.partition,
                "offset": each.offset,
                "reason": each.reason,
            }
            for each in letters
        )
        print_rows(rows, as_json)


@app.command()
def replay() -> None:
    """Send each back to its topic, once. One that fails again is a new dead letter."""
    from ..common.dead_letters import replay_letters
    from ..common.settings import read_settings

    replayed, passed_over = replay_letters(read_settings())
    say(f"{replayed} replayed; {passed_over} passed over, since their moment has gone")
