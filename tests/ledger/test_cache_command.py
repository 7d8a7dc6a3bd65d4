from beanchain.cli.app import run
from beanchain.ledger import open_ledger
from beanchain.settings import Settings


def test_it_lists_the_cached_ledgers(main, cache, capsys):
    open_ledger(main, Settings())
    assert run(["cache"]) == 0
    summary, row = capsys.readouterr().out.splitlines()
    assert summary.startswith("1 ledger, ")
    assert summary.endswith(f"of at most 1,024 MiB, in {cache}")
    assert row.endswith(f" MiB  {main}")


def test_clearing_removes_the_ledgers_and_nothing_else(main, cache, capsys):
    open_ledger(main, Settings())
    (cache / "notes.txt").write_text("the user's own")
    assert run(["cache", "clear"]) == 0
    assert capsys.readouterr().out.startswith("Cleared 1 ledger, ")
    assert list(cache.iterdir()) == [cache / "notes.txt"]


def test_an_empty_cache_can_be_shown_and_cleared(capsys):
    assert [run(["cache"]), run(["cache", "clear"])] == [0, 0]
    assert capsys.readouterr().out.endswith("Cleared 0 ledgers, 0.0 MiB.\n")
