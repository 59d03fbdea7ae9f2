"""`scanner data`."""

from typing import Annotated

import typer

from scanner.cli.console import show

app = typer.Typer(help="List and fetch public data sets.", rich_markup_mode=None)


@app.callback(invoke_without_command=True)
def default(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        list_data_sets()


@app.command("list")
def list_data_sets() -> None:
    """Show each data set, its splits, and where it is."""
    from scanner.data import registry

    for name, listing in registry.listings().items():
        show(f"{name}: {listing.about}")
        show(f"  splits: {', '.join(listing.splits)}")
        show(f"  credit: {listing.credit}")
        show(f"  folder: {registry.find(name) or f'none yet; run `scanner data fetch {name}`'}")


@app.command()
def fetch(name: Annotated[str, typer.Argument(help="The data set.")]) -> None:
    """Download a data set into the cache, and check its checksums."""
    from scanner.data import registry

    show(str(registry.fetch(name)))
