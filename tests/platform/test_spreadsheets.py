from gazemark.platform.spreadsheets import csv_text


def test_text_stays_text_and_numbers_stay_numbers():
    rows = [{"name": "=1+1", "x": -2.5}, {"name": 'a, "b"', "x": None}]
    assert csv_text(["name", "x"], rows) == 'name,x\n\'=1+1,-2.5\n"a, ""b""",\n'
