import csv

from playwright.sync_api import expect

from tests.driver import PLAYER, choose, go_to, type_in, wait_for_status

# price = 10 + 2·size, and 5 more in Oslo
FLATS = "id;size;town;price\n" + "".join(
    f"{n};{size},5;{town};{11 + 2 * size + 5 * (town == 'Oslo')}\n"
    for n, (size, town) in enumerate(zip(range(3, 60, 3), ["Oslo", "Bern"] * 10, strict=False), 1)
) + "20;?;Oslo;30\n"  # fmt: skip


def upload(page, text, name="flats.csv"):
    data = text.encode() if isinstance(text, str) else text
    page.set_input_files("input[type=file]", {"name": name, "mimeType": "text/csv", "buffer": data})


def sees(page, text):
    page.get_by_text(text).first.wait_for()


def test_from_upload_to_prediction_and_download(visit):
    page = visit("/your-data")
    upload(page, FLATS)
    sees(page, "1 row is left out")
    sees(page, '"id" names or numbers the rows')
    size = page.get_by_role("textbox", name="size")
    size.fill("100,25")
    size.press("Enter")
    expect(page.get_by_test_id("stMetricValue")).to_have_text("215,5")

    with page.expect_download() as download:
        page.get_by_role("button", name="Download predictions").click()
    lines = download.value.path().read_text("utf-8-sig").splitlines()
    rows = list(csv.DictReader(lines, delimiter=";"))
    assert [round(float(row["predicted price"].replace(",", "."))) for row in rows[:19]] == [
        int(row["price"]) for row in rows[:19]
    ]

    page.get_by_role("textbox", name="new rows").fill("town\tsize\nBern\t10\nOlso\t10")
    page.get_by_role("button", name="Predict these rows").click()
    sees(page, "Predicted 1 of 2 rows")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download these predictions").click()
    lines = download.value.path().read_text("utf-8-sig").splitlines()
    known, unknown = csv.DictReader(lines, delimiter=";")
    assert round(float(known["predicted price"].replace(",", "."))) == 30
    assert unknown["predicted price"] == "" and "Olso" in unknown["note"]


def test_options_and_columns_are_changed_and_a_refused_one_does_not_stick(visit):
    page = visit("/your-data")
    upload(page, FLATS)
    sees(page, "Predict these rows")
    page.get_by_text("Reading options").click()
    header = page.get_by_role("textbox", name="Header")
    header.fill("0")
    header.press("Enter")
    sees(page, "a line number from 1")
    expect(header).to_have_value("auto")
    choose(page, "Missing", "fill")
    sees(page, "get the median")
    expect(page.get_by_text("a line number from 1")).to_have_count(0)

    choose(page, "Target", "town")
    sees(page, "in 2 classes")


def test_a_link_asks_for_the_same_table(visit):
    author = visit("/your-data")
    upload(author, FLATS)
    author.get_by_role("button", name="Open in the Playground").click()
    author.wait_for_selector(f"{PLAYER}[data-epoch]")

    reader = visit(author.url + "&speed=max")
    reader.get_by_text("Load the table").click()
    upload(reader, FLATS.replace("Bern", "Rome"), "other.csv")
    sees(reader, "Its contents differ from those of flats.csv")
    upload(reader, FLATS.replace("\n", "\r\n"), "renamed.csv")
    reader.get_by_role("button", name="Open in the Playground").click()
    wait_for_status(reader, "finished")
    assert reader.url == author.url + "&speed=max"
    go_to(reader, "Make a lesson")
    sees(reader, "This experiment cannot be a lesson")


def test_a_bad_file_leaves_the_loaded_one(visit):
    page = visit("/your-data")
    upload(page, FLATS)
    sees(page, "19 rows")
    upload(page, b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "photo.csv")
    sees(page, "neither text nor an Excel workbook")
    upload(page, "x,y\n1,a\n2,a\n", "one.csv")
    sees(page, "only one class")
    page.get_by_role("button", name="Go back to it").click()
    sees(page, "19 rows")


def test_pasted_text_is_repaired_on_the_page_and_stays_text(visit):
    page = visit("/your-data")
    cells = "*x*\t[y](z)\n1,250\t**a**\n2,500\t:red[b]\nabout 3\t**a**\n4,000\t:red[b]\n"
    page.get_by_role("textbox", name="paste").fill(cells)
    page.get_by_role("button", name="Read", exact=True).click()
    sees(page, 'in column "*x*", whose value depends on the decimal mark')
    choose(page, "Decimal", "comma")
    page.get_by_role("button", name="Count them as missing").click()
    sees(page, "1 row is left out")
    expect(page.get_by_test_id("stMetric")).to_contain_text("Predicted [y](z)")
    expect(page.get_by_test_id("stMetricValue")).to_have_text("**a**")


def test_cells_copied_from_another_page_are_pasted_with_the_keyboard(visit):
    rows = [["size", "price"], *([f"{n},5", f"{2 * n + 11}&nbsp;€"] for n in range(1, 21))]
    html = "".join(f"<tr><td>{size}<td>{price}" for size, price in rows)
    sheet = visit("data:text/html,")
    sheet.set_content(f"<table>{html}</table>")
    sheet.keyboard.press("ControlOrMeta+a")
    sheet.keyboard.press("ControlOrMeta+c")

    page = visit("/your-data", beside=sheet)
    page.get_by_role("textbox", name="paste").press("ControlOrMeta+v")
    page.get_by_role("button", name="Read", exact=True).click()
    sees(page, "20 rows and 2 columns")
    type_in(page, "size", "100,25")
    expect(page.get_by_test_id("stMetricValue")).to_contain_text("210,5")
