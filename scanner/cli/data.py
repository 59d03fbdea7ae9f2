"""`scanner data`."""

import click

from scanner.cli.console import show


@click.group("data", invoke_without_command=True)
@click.pass_context
def app(context: click.Context) -> None:
    """List and fetch public data sets."""
    if context.invoked_subcommand is None:
        context.invoke(list_data_sets)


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
@click.argument("name")
def fetch(name: str) -> None:
    """Download a data set into the cache, and check its checksums."""
    from scanner.data import registry

    show(str(registry.fetch(name)))
