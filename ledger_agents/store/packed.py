"""Compresses the records that the database stores but never searches."""

import zlib
from typing import Any

import sqlalchemy as sa

# What most records have in common, so that a short record does not spell it out. It is part of the stored format, and
# must never change: zlib refuses data that was compressed with another dictionary.
_DICTIONARY = (
    b'{"name":"","path":"/main.beancount","state":"done","error":null,"loaded":true,"booked":0,"waiting":0,"blocked":0,'
    b'"questions":0,"booked_lines":[],"waiting_lines":[],"blocked_lines":[],"differences":[],"silent":[],"note":"",'
    b'"files":[{"name":"","status":"filed","filed_as":"/archive/","error":null}],"feeds":[],"notes":[]}'
    b'{"source":{"name":".csv","data":"","in_place":true},"file":"","actor":"nightly","time":"+00:00","reading":{'
    b'"statements":[],"warnings":[],"skipped":{},"format":"CSV","layout":"date, description, amount, balance",'
    b'"columns":[{"number":1,"header":"date","role":"date"},{"number":2,"header":"description","role":"description"},'
    b'{"number":3,"header":"amount","role":"amount"},{"number":4,"header":"balance","role":"balance"}],'
    b'"date_format":"year-first","decisions":[{"topic":"sign","value":"as-written","reason":"remembered"}],'
    b'"skipped_rows":[],"new_answers":[],"confirmations":[],"assessment":{"outcome":"plain","reason":"the running '
    b'balance adds up","how":"date=date,amount=amount","confirmable":false,"unchecked":[]},"unread":""},'
    b'"used":[{"topic":"sign","value":"as-written","origin":"","statement":""}]}'
    b'{"statement":{"file":"","lines":[],"opening_balance":"","closing_balance":"","source":"","in_place":true,'
    b'"order":1,"relation":"overlaps"},"lines":[[0,1]],"row_steps":[2,1,1,1,1,1,1,1,1]}'
    b'{"document":{"run":"","statements":[""],"lines":[null,null,null,null,{"action":"new","status":"applied",'
    b'"sure":false,"accounts":["Expenses:"],"entries":[{"kind":"transaction","flag":"*","tags":[],"links":[],"meta":{},'
    b'"postings":[{"terms":"","meta":{},"estimate":false,"marks":[{"date":"","description":"","bank_id":""}]},'
    b'{"terms":"","meta":{},"estimate":false,"marks":[]}],"place":null,"changes":[]}]}],"other_proposals":[],'
    b'"accounts":[{"start":"","end":"","bank_balance":"","book_balance":"","outstanding":[],"difference":"0.00",'
    b'"hints":[],"parted_on":null,"proved":true,"lines_proved":true,"unproved":[],"holdings":[]}],"skipped":{},'
    b'"unread":[],"diff":"--- a/main.beancount\\n+++ b/main.beancount\\n@@ \\n+    date: \\n+    source_desc: \\"\\n+'
    b'  bank_balance: \\"\\n+  asserted_by: \\"ledger-agents\\"\\n","commit":"","notes":[]},"known":[["",[[0,1]]]]}'
    b'"action":"known","status":"known","sure":false,"confidence":null,"reason":"Cleared earlier","accounts":[],'
    b'"entries":[],"suggestions":[],"runners_up":[],"findings":[],"corrections":[],"question":null,"proposal":null,'
    b'"version":null}{"proposal":{"id":"","action":"new","lines":[{"date":"20","amount":"-","currency":"USD",'
    b'"description":"","account":"Liabilities:","balance":"","row":2,"key":""}],"changes":[{"before":null,"after":{'
    b'"type":"Transaction","date":"20","flag":"*","payee":"","narration":"","postings":[{"account":"Assets:",'
    b'"number":"-","currency":"EUR","marks":[{"date":"20","text":""}]},{"account":"Expenses:","number":""}]}}],'
    b'"reason":"Booked to Expenses: the last times, as in ","sure":true,"confidence":0.9,"suggestions":[{"account":'
    b'"Expenses:","confidence":0.0,"reason":"Similar to , which was booked to "}]},"findings":[],"version":"",'
    b'"run":"","proposers":["nightly"],"statements":[""]}'
)
_LEVEL = 3  # the highest of zlib's quick levels
_MEMORY_LEVEL = 5  # with the default, setting up takes longer than compressing a short record


def pack(data: bytes) -> bytes:
    packer = zlib.compressobj(_LEVEL, memLevel=_MEMORY_LEVEL, zdict=_DICTIONARY)
    return packer.compress(data) + packer.flush()


def unpack(data: bytes) -> bytes:
    return zlib.decompressobj(zdict=_DICTIONARY).decompress(data)


class PackedText(sa.TypeDecorator[str]):
    """A column that is text to the program, and compressed in the database."""

    impl = sa.LargeBinary
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: sa.Dialect) -> bytes | None:
        return None if value is None else pack(value.encode())

    def process_result_value(self, value: Any, dialect: sa.Dialect) -> str | None:
        return None if value is None else unpack(value).decode()
