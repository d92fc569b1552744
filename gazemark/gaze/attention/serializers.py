import math
from typing import Any

from rest_framework import serializers
from rest_framework.serializers import (
    BooleanField,
    CharField,
    ChoiceField,
    FloatField,
    IntegerField,
    ListField,
    UUIDField,
)

from gazemark.gaze.attention.downloads import GRAPH_FILES, READER_FILES
from gazemark.gaze.attention.maps import LAYERS
from gazemark.gaze.attention.models import StudyAttention
from gazemark.gaze.attention.sparsify import EDGE_RATIO

Plain = serializers.Serializer[Any]


class ScopeQuery(Plain):
    series = UUIDField(required=False, help_text="Only the gaze on this series, clustered by itself.")
    seed = IntegerField(default=0, min_value=0, max_value=2**32)


class GraphQuery(ScopeQuery):
    edge_ratio = FloatField(default=EDGE_RATIO, max_value=1, help_text="The share of the edges to keep.")

    def validate_edge_ratio(self, ratio: float) -> float:
        if math.isnan(ratio) or ratio <= 0:
            raise serializers.ValidationError("Ensure this value is greater than 0.")
        return ratio


class GraphFileQuery(GraphQuery):
    file = ChoiceField(list(GRAPH_FILES))


class MapQuery(Plain):
    layer = ChoiceField(list(LAYERS), default="heat")
    series = UUIDField(required=False, help_text="By default, the one that was looked at longest.")
    slice = IntegerField(required=False, min_value=0, help_text="By default, the gaze on all slices together.")
    background = BooleanField(default=True, help_text="False gives the layer alone, transparent.")


class ComparisonQuery(Plain):
    shared = BooleanField(default=False, help_text="Only the studies that were read more than once.")


class ComparisonFileQuery(ComparisonQuery):
    file = ChoiceField(list(READER_FILES))


class AttentionSerializer(serializers.ModelSerializer[StudyAttention]):
    reader = UUIDField(source="reading.reader_id", allow_null=True)
    reader_name = serializers.SerializerMethodField()
    study_name = CharField(source="study.name")
    simulated = BooleanField(source="reading.simulated")
    gaze_source = CharField(source="reading.gaze_source")

    class Meta:
        model = StudyAttention
        exclude = ["project", "stacks", "packed"]
        read_only_fields = [field.name for field in StudyAttention._meta.fields]

    def get_reader_name(self, row: StudyAttention) -> str:
        return str(row.reading.reader or self.context["view"].stand_in_names.get(row.reading_id, ""))


class AttentionRegionSerializer(Plain):
    series = UUIDField()
    x = FloatField()
    y = FloatField()
    slice = IntegerField()
    dwell = FloatField()
    attention = FloatField()
    share = FloatField()
    start = FloatField(help_text="Of the longest visit.")
    end = FloatField()


class SeriesAttentionSerializer(Plain):
    series = UUIDField(help_text="The first of its phases that was shown; the figures count them all.")
    name = CharField()
    dwell = FloatField()
    share = FloatField()
    coverage = FloatField()
    node_count = IntegerField()
    edge_count = IntegerField()
    comparison_error = FloatField(allow_null=True)


class SeriesTransitionSerializer(Plain):
    source = UUIDField()  # type: ignore[assignment]
    source_name = CharField()
    target = UUIDField()
    target_name = CharField()
    count = IntegerField()


class SliceStaySerializer(Plain):
    start = FloatField()
    end = FloatField()
    series = UUIDField()
    slice = IntegerField()


class AttentionSearchSerializer(Plain):
    regions = AttentionRegionSerializer(many=True)
    series = SeriesAttentionSerializer(many=True)
    transitions = SeriesTransitionSerializer(many=True)
    depth = SliceStaySerializer(many=True)


class AttentionNodeSerializer(Plain):
    image = UUIDField(help_text="The id of the series.")
    series = IntegerField(allow_null=True, help_text="Its DICOM number.")
    phase = IntegerField()
    x = FloatField()
    y = FloatField()
    slice = IntegerField()
    lps_x = FloatField(allow_null=True)
    lps_y = FloatField(allow_null=True)
    lps_z = FloatField(allow_null=True)
    samples = IntegerField(help_text="At 60 a second, whatever the tracker's rate.")
    self_loops = IntegerField()
    dwell = FloatField()
    attention = FloatField()
    roi = BooleanField()


class GraphMeasuresSerializer(Plain):
    edge_ratio = FloatField()
    edges = IntegerField()
    components = IntegerField()
    diameter_ratio = FloatField()
    betweenness_correlation = FloatField(allow_null=True)
    laplacian_mse = FloatField()


class AttentionGraphSerializer(Plain):
    nodes = AttentionNodeSerializer(many=True)
    edges = ListField(child=ListField(child=FloatField()), help_text="Two indices into `nodes`, and a weight.")
    edges_before = IntegerField()
    metrics = GraphMeasuresSerializer()


class GraphCurvesSerializer(Plain):
    attention = GraphMeasuresSerializer(many=True)
    uniform = GraphMeasuresSerializer(many=True, help_text="With edges removed uniformly at random instead.")


class AttentionSceneSerializer(Plain):
    samples = IntegerField()
    points = ListField(child=ListField(child=FloatField()), help_text="The dense graph in mm, thinned to 6,000.")
    point_nodes = ListField(child=IntegerField())
    point_breaks = ListField(child=IntegerField(), help_text="The points after which gaze was lost.")
    nodes = AttentionNodeSerializer(many=True)
    centroids = ListField(child=ListField(child=FloatField()))
    edges = ListField(
        child=ListField(child=IntegerField()), help_text="An edge ratio keeps that share, from the start."
    )
    connected_from = IntegerField(help_text="How many edges join all that the clustered graph joins.")


class ScanFigures(Plain):
    dwell = FloatField()
    coverage = FloatField()
    drilling_index = FloatField(allow_null=True)
    comparison_error = FloatField(allow_null=True)
    node_count = FloatField()


class ComparedScanSerializer(ScanFigures):
    id = UUIDField()
    reading = UUIDField()
    study = UUIDField()
    study_name = CharField()


class ComparedReaderSerializer(ScanFigures):
    """The figures are medians over the reader's scans."""

    reader = UUIDField(allow_null=True)
    reader_name = CharField()
    simulated = BooleanField()
    pointer = BooleanField()
    scan_count = IntegerField()
    scans = ComparedScanSerializer(many=True, help_text="The latest 200.")


class ComparedStudySerializer(Plain):
    id = UUIDField()
    name = CharField()
    readings = IntegerField()


class ReaderComparisonSerializer(Plain):
    readers = ComparedReaderSerializer(many=True)
    studies = ComparedStudySerializer(many=True, help_text="Up to 200 that were read more than once.")
