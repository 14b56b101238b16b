"""`movierec completion`."""

import click
from click.shell_completion import BashComplete, FishComplete, ZshComplete

_SHELLS = {shell.name: shell for shell in (BashComplete, ZshComplete, FishComplete)}


@click.command()
@click.argument("shell", type=click.Choice(list(_SHELLS)))
@click.pass_context
def completion(ctx: click.Context, shell: str) -> None:
    """Print the script that completes commands with Tab.

    \b
    In ~/.bashrc:                   eval "$(movierec completion bash)"
    In ~/.zshrc:                    eval "$(movierec completion zsh)"
    In ~/.config/fish/config.fish:  movierec completion fish | source
    """
    completer = _SHELLS[shell](ctx.find_root().command, {}, "movierec", "_MOVIEREC_COMPLETE")
    click.echo(completer.source())
