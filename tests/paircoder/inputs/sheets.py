"""A file that a function is applied to, as the arguments of its rows."""

from paircoder import File, Limits, MemoryStore
from paircoder.inputs.examples import Columns, read_sheet
from paircoder.records.sheets import rows_of


def inputs_of(name, content, like, named=()):
    sheet, blobs = read_sheet(File(name, content), like, Limits(), Columns(inputs=named)).sheet
    store = MemoryStore()
    for each in blobs:
        store.put(each)
    return [row.args for row in rows_of(sheet, store)]
