import pytest

from descentlab import InputError
from descentlab.data.tables.reference import Reading
from descentlab.data.tables.subprocess_reader import read_in_subprocess
from descentlab.data.tables.table import read_table


def test_another_process_gives_the_same_table_and_the_same_refusal():
    data = "size;town\n1,5;Bodø\n2,5;Oslo\n".encode()
    table = read_in_subprocess(data, Reading(), "flats.csv")
    assert table.reference == read_table(data, name="flats.csv").reference
    assert table.column("size").values.tolist() == [1.5, 2.5]
    with pytest.raises(InputError, match="only one column"):
        read_in_subprocess(b"a\n1\n2\n", Reading(), "one.csv")
