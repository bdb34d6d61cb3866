"""Requests about tables, sent as a host sends them."""

import base64

import msgspec

from chalkstep.engine import answer_json
from chalkstep.engine.protocol.message import Content, Missing, Refusal
from chalkstep.engine.protocol.state import Table
from chalkstep.engine.protocol.tables import ReadFile
from chalkstep.engine.sources import facts_of


def ask(request):
    reply = answer_json(msgspec.json.encode(request))
    return msgspec.json.decode(reply, type=request.reply | Refusal | Missing)


def preview(content, name="t.csv", **options):
    return ask(ReadFile(name, Content(text=base64.b64encode(content).decode()), **options))


def table_of(facts):
    return Table(facts.source, choices=facts.choices)


def held(data):
    return table_of(facts_of(data, None, private=True))
