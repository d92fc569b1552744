import csv
import io

import networkx as nx
import numpy as np
import pytest
from PIL import Image

from benchmarks.attention_readers import HABITS, write_reading
from gazemark.gaze.attention.downloads import GRAPH_FILES
from gazemark.gaze.attention.models import StudyAttention
from gazemark.gaze.attention.services import store_attention
from gazemark.gaze.folder import ImageSource, write_folder
from gazemark.gaze.recording import View
from gazemark.gaze.services import import_recording
from gazemark.studies.models import Series
from tests.gaze.attention.scenes import LEFT, LOST, recording

TOUR = [(1, (201, 151)), (3, (701, 151)), (0.5, (451, 551)), (1, (201, 151)), (0.2, (701, 151))]


@pytest.fixture
def read(project, tmp_path):
    """Imports a reading of two pictures, of which the second was not looked at."""

    def imported(looks=TOUR, reader=None):
        folder = tmp_path / f"reading {len(list(tmp_path.iterdir()))}"
        views = [View(0, 8, 0, 0, LEFT), View(8, 9, 1, 0, LEFT)]
        write_folder(folder, recording([*looks, (5, LOST)], views=views), [ImageSource("a.png"), ImageSource("b.png")])
        for name, grey in (("a", 40), ("b", 90)):
            Image.linear_gradient("L").resize((400, 300)).point(lambda v, g=grey: v * g // 255).save(
                folder / f"{name}.png"
            )
        return stored(project, folder, reader)

    return imported


def stored(project, folder, reader=None):
    reading, _ = import_recording(project, folder)
    reading.reader = reader
    reading.save()
    store_attention(reading)
    return reading.attention.get(position=0)


def table(response):
    return list(csv.DictReader(io.StringIO(response.content.decode())))


def test_a_row_for_each_study_shown_that_keeps_its_id(read, api, client_for):
    reading, client = read().reading, client_for("reviewer")
    before = client.get(f"{api}/attention/", {"reading": reading.id}).json()["results"]
    assert [(row["position"], row["dwell"], row["node_count"]) for row in before] == [(0, 5.7, 3), (1, 0, 0)]
    assert [region.dwell for region in store_attention(reading)] == [3.2, 2]
    assert [row["id"] for row in client.get(f"{api}/attention/").json()["results"]] == [row["id"] for row in before]


def test_graph_scene_and_files_agree(read, api, client_for):
    url, client = f"{api}/attention/{read().id}/", client_for("reviewer")
    graph = client.get(f"{url}graph/", {"edge_ratio": 0.7}).json()
    assert [(node["x"], node["y"], node["roi"]) for node in graph["nodes"]] == [
        (300, 50, True),
        (50, 50, True),
        (175, 250, False),
    ]
    assert (len(graph["edges"]), graph["edges_before"], graph["metrics"]["components"]) == (2, 3, 1)
    assert sorted(client.get(f"{url}scene/").json()["edges"][:2]) == [edge[:2] for edge in graph["edges"]]

    def download(name):
        return client.get(f"{url}download/", {"file": name, "edge_ratio": 0.7})

    graphml = nx.read_graphml(io.BytesIO(download("graph.graphml").content), node_type=int)
    assert [list(edge) for edge in graphml.edges(data="weight")] == graph["edges"]
    assert graphml.nodes[0]["samples"] == int(table(download("nodes.csv"))[0]["samples"]) == 192
    kept = [float(row["sparse_weight"]) for row in table(download("edges.csv")) if row["sparse_weight"]]
    assert kept == [edge[2] for edge in graph["edges"]]
    assert download("graph.json").json()["graphs"] == [graph]


@pytest.mark.parametrize("position", [0, 1], ids=["with gaze", "without"])
def test_every_route_and_file_answers(read, api, client_for, position):
    url, client = f"{api}/attention/{read().reading.attention.get(position=position).id}/", client_for("admin")
    for route in ("", "search/", "graph/", "scene/", "measures/", "map/", "map/?layer=path", "map/?layer=coverage"):
        assert client.get(url + route).status_code == 200
    for name in GRAPH_FILES:
        response = client.get(f"{url}download/", {"file": name}, headers={"Accept": "text/csv"})
        assert response["Content-Disposition"].endswith(f'-{name}"')
        if name.endswith(".png"):
            assert Image.open(io.BytesIO(response.content)).width > 1000


def test_the_heat_map_is_hottest_where_the_gaze_dwelt(read, api, client_for):
    response = client_for("reviewer").get(f"{api}/attention/{read().id}/map/", {"slice": 0})
    brightness = np.asarray(Image.open(io.BytesIO(response.content)).convert("L"))
    row, column = np.unravel_index(brightness.argmax(), brightness.shape)
    assert (column / 1024 * 400, row / 768 * 300) == pytest.approx((300, 50), abs=3)


@pytest.mark.parametrize(
    "query",
    [
        "graph/?edge_ratio=0",
        "graph/?edge_ratio=nan",
        "graph/?edge_ratio=2",
        "graph/?seed=-1",
        "map/?slice=1",
        "download/?file=x.exe",
        f"scene/?series={'0' * 32}",
    ],
)
def test_a_bad_parameter_is_named(read, api, client_for, query):
    response = client_for("admin").get(f"{api}/attention/{read().id}/{query}")
    assert response.status_code == 400
    assert query.partition("?")[2].partition("=")[0] in response.json()["error"]["message"]


def test_readers_are_blind_to_each_other(read, api, client_for):
    one, other = client_for("reader"), client_for("reader")
    url = f"{api}/attention/{read(reader=one.user).id}/"
    assert one.get(f"{url}scene/").status_code == 200
    assert other.get(f"{api}/attention/").json()["results"] == []
    for route in ("", "search/", "graph/", "scene/", "measures/", "map/", "download/?file=nodes.csv"):
        assert other.get(url + route).status_code == 404
        assert client_for("read_only").get(url + route).status_code == 403
    for route in ("readers/", "readers/download/?file=readers.csv"):
        assert one.get(f"{api}/attention/{route}").status_code == 403


def test_a_held_image_is_not_shown_under_a_map(read, api, client_for):
    url, reviewer = f"{api}/attention/{read().id}/map/", client_for("reviewer")
    assert reviewer.get(url).status_code == 200
    Series.objects.update(held=True)
    assert reviewer.get(url).status_code == 403
    assert reviewer.get(url, {"background": False}).status_code == client_for("admin").get(url).status_code == 200


def test_the_comparison_groups_scans_by_reader(read, api, client_for):
    client = client_for("reviewer")
    client.user.name = "=HYPERLINK($A$1)"
    client.user.save()
    read(TOUR, client.user), read(TOUR[:2], client.user), read(TOUR[:1])
    found = client.get(f"{api}/attention/readers/", {"shared": True}).json()
    assert [(row["reader_name"], row["scan_count"], row["dwell"]) for row in found["readers"]] == [
        (client.user.name, 2, 4.85),
        ("Unnamed reader 1", 1, 1),
    ]
    assert [study["readings"] for study in found["studies"]] == [3]
    rows = table(client.get(f"{api}/attention/readers/download/", {"file": "readers.csv"}))
    assert [row["reader_name"] for row in rows] == ["Unnamed reader 1", *[f"'{client.user.name}"] * 2]
    assert client.get(f"{api}/attention/readers/download/", {"file": "readers.png"}).content.startswith(b"\x89PNG")


def test_a_study_read_once_is_left_out_of_a_shared_comparison(read, api, client_for):
    read()
    assert client_for("admin").get(f"{api}/attention/readers/", {"shared": True}).json()["readers"] == []


def test_a_graph_in_an_unknown_format_says_what_to_do(read, api, client_for):
    row = read()
    StudyAttention.objects.update(packed=b"\x02")
    assert (
        "Process the reading again"
        in client_for("admin").get(f"{api}/attention/{row.id}/graph/").json()["error"]["message"]
    )


def test_multi_parametric_mri_is_reported_by_series(project, shared_data, tmp_path, api, client_for):
    write_reading(tmp_path / "prostate", "prostate", HABITS["mixed"], seconds=60)
    row, client = stored(project, tmp_path / "prostate"), client_for("reviewer")
    search = client.get(f"{api}/attention/{row.id}/search/").json()
    assert [one["name"].split()[0] for one in search["series"]] == ["#5", "#9", "#10", "#27"]
    assert sum(one["dwell"] for one in search["series"]) == pytest.approx(row.dwell)
    assert sum(move["count"] for move in search["transitions"]) > 5
    adc = search["series"][1]
    graph = client.get(f"{api}/attention/{row.id}/graph/", {"series": adc["series"]}).json()
    assert {node["series"] for node in graph["nodes"]} == {9}
    assert sum(node["samples"] for node in graph["nodes"]) == round(adc["dwell"] * 60)
    curves = client.get(f"{api}/attention/{row.id}/measures/", {"series": adc["series"]}).json()
    assert curves["attention"][-1]["edges"] == adc["edge_count"]
