"""What became of the missing values in a table's chosen columns."""

from descentlab.data.dataset import Dataset


def gap_notes(dataset: Dataset) -> list[str]:
    """A sentence each on the rows left out, the numbers filled in and the gaps made a label."""
    from descentlab.data.tables.encoding import TableDataset  # these need pandas
    from descentlab.data.tables.grid import listed, quoted
    from descentlab.data.tables.labels import as_target

    def counts(gaps: dict[str, int]) -> str:
        worst = sorted(filter(gaps.get, gaps), key=lambda name: -gaps[name])
        return listed(f"{gaps[name]:,} in {quoted(name)}" for name in worst)

    assert isinstance(dataset, TableDataset)
    target, used = as_target(dataset.table.column(dataset.target_name)), dataset.row_ids
    costly = {target.name: int((~target.present).sum())}
    filled, labelled = {}, {}
    for encoder in dataset.encoders:
        column = encoder.column
        if column.gap_labels:
            labelled[column.name] = int((~as_target(column).present[used]).sum())
        elif dataset.table.reference.reading.missing == "fill":
            filled[column.name] = int((~column.present[used]).sum())
        else:
            costly[column.name] = int((~column.present).sum())
    rows = "1 row is" if dataset.rows_left_out == 1 else f"{dataset.rows_left_out:,} rows are"
    notes = {
        f"{rows} left out for a missing value": costly,
        "Missing numbers get the median of the training rows": filled,
        "Missing labels count as a label of their own": labelled,
    }
    return [f"{note}: {counts(gaps)}." for note, gaps in notes.items() if any(gaps.values())]
