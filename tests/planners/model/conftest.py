import json
from dataclasses import replace
from datetime import date

import msgspec
import pytest

from beanchain.models import Reply
from beanchain.planners.model import ModelPlanner
from beanchain.settings import Settings
from beanchain.workspace import Workspace

# The made-up ledger of the worked examples.
BOAT = """\
option "operating_currency" "NOK"
plugin "beancount.plugins.auto_accounts"
2020-01-01 price EUR 10.5 NOK
2020-02-01 * "Zorbik Charters" "Skippering quibbleweek"
  Income:Charter  -9137.41 NOK
  Assets:Bank
2020-06-10 * "Havnvik Council" "Berth flumberdock"
  Expenses:Mooring  731.17 NOK
  Assets:Bank
2021-03-05 * "Zorbik Charters" "Skippering quibbleweek"
  Income:Charter  -4219.83 NOK
  Assets:Bank
2021-04-05 * "Underwrit Mutual" "Towing snarfwreck" #salvage
  Income:Charter  -8643.29 NOK
  Assets:Bank
2021-05-02 * "O'Klewe Sailmakers" "Jib grommetwork"
  Expenses:Sails  2417.53 NOK
  Assets:Bank
2021-05-20 * "Havnvik Council" "Berth flumberdock"
  Expenses:Mooring  863.91 NOK
  Assets:Bank
2021-08-20 * "Chandlery Vexby" "Rope twizzlecord"
  Expenses:Gear  157.39 NOK
  Assets:Bank
2021-09-01 * "Bureau Plonkard" "Exchange wibblecash"
  Assets:Purse  47.13 EUR @ 10 NOK
  Assets:Bank
2025-10-03 * "Havnvik Council" "Berth flumberdock"
  Expenses:Mooring  947.67 NOK
  Assets:Bank
2025-11-02 * "Marina Quolby" "Berth abroad zindlepier"
  Expenses:Mooring  31.79 EUR
  Assets:Purse
"""
LIGHTHOUSES = """\
Name,Coast,Lit,Height
Gannet Rock,North,1851,41
Tern Head,North,1888,27
Selkie Point,South,1859,33
Little Skerry,South,1902,12
"""


class Scripted:
    """A model that gives its replies in turn. A pair is a move's name and its arguments."""

    name = "scripted"

    def __init__(self, *script):
        self.requests = []
        self.replies = []
        for item in script:
            self.replies += (
                [{"why": "so", "next": item[0]}, *item[1:]] if isinstance(item, tuple) else [item]
            )

    def complete(self, request):
        self.requests.append(request)
        reply = self.replies.pop(0)
        if isinstance(reply, Exception):
            raise reply
        if isinstance(reply, Reply):
            return reply
        return Reply(reply if isinstance(reply, str) else json.dumps(reply), 100, 10)


@pytest.fixture(scope="session")
def boat(tmp_path_factory):
    path = tmp_path_factory.mktemp("boat") / "main.beancount"
    path.write_text(BOAT)
    return Workspace.open(path, Settings(cache=False), date(2025, 11, 14))


@pytest.fixture(scope="session")
def lighthouses(tmp_path_factory):
    path = tmp_path_factory.mktemp("lighthouses") / "lighthouses.csv"
    path.write_text(LIGHTHOUSES)
    return Workspace.open(path, Settings(), date(2025, 11, 14))


@pytest.fixture(scope="session")
def scripted():
    return Scripted


@pytest.fixture
def play(boat):
    """Run a script of single steps. Returns the trail, and each request's user message."""

    def run(question, *script, on=boat, **settings):
        settings = {"one_step": True} | settings
        workspace = replace(on, settings=msgspec.structs.replace(on.settings, **settings))
        model = Scripted(*script)
        trail = workspace.run(question, ModelPlanner(question, workspace, model))
        assert model.replies == [], trail.reason
        return trail, [request.user for request in model.requests]

    return run
