"""The two places where an admin handles original identifiers. Both take them in a POST body, never in a URL."""

from dataclasses import asdict
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from gazemark.platform.access import ADMINS
from gazemark.platform.api.base import ProjectViewSet
from gazemark.studies import dicomweb, limits, uploads
from gazemark.studies.api.uploads import UploadSerializer, upload_response
from gazemark.studies.lookup import Match, find_images, look_up

NOT_KEPT = {"Cache-Control": "no-store"}


class ArchiveSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()


class ArchiveQuerySerializer(serializers.Serializer[Any]):
    archive = serializers.CharField()
    patient_id = serializers.CharField(required=False, allow_blank=True, max_length=64)
    patient_name = serializers.CharField(required=False, allow_blank=True, max_length=64)
    accession = serializers.CharField(required=False, allow_blank=True, max_length=64)
    modality = serializers.CharField(required=False, allow_blank=True, max_length=16)
    description = serializers.CharField(required=False, allow_blank=True, max_length=64)
    date_from = serializers.DateField(required=False, allow_null=True)
    date_to = serializers.DateField(required=False, allow_null=True)
    offset = serializers.IntegerField(required=False, min_value=0, max_value=10**6)


class ArchiveStudySerializer(serializers.Serializer[Any]):
    study_uid = serializers.CharField()
    patient_id = serializers.CharField()
    patient_name = serializers.CharField()
    date = serializers.DateField(allow_null=True)
    accession = serializers.CharField()
    description = serializers.CharField()
    modalities = serializers.ListField(child=serializers.CharField())
    series_count = serializers.IntegerField(allow_null=True)
    image_count = serializers.IntegerField(allow_null=True)
    study = serializers.UUIDField(allow_null=True, help_text="What it became, if it has been imported.")


class ArchiveResultsSerializer(serializers.Serializer[Any]):
    more = serializers.BooleanField()
    results = ArchiveStudySerializer(many=True)


class ArchivePullSerializer(serializers.Serializer[Any]):
    archive = serializers.CharField()
    study_uids = serializers.ListField(
        child=serializers.RegexField(r"^[0-9]+(\.[0-9]+)+\Z", max_length=64),
        min_length=1,
        max_length=limits.PULLED_STUDIES,
    )


class ArchivesViewSet(ProjectViewSet):
    """The DICOMweb archives that the operator has listed."""

    serializer_class = ArchiveSerializer
    pagination_class = None
    filter_backends = []
    roles = {"list": ADMINS, "search": ADMINS, "pull": ADMINS}

    def list(self, request: Request, **_: Any) -> Response:
        return Response([{"name": name} for name in dicomweb.archives_of(self.project.id)])

    @extend_schema(request=ArchiveQuerySerializer, responses=ArchiveResultsSerializer)
    @action(["post"], detail=False)
    def search(self, request: Request, **_: Any) -> Response:
        """Fifty studies at a time, as the archive names them."""
        query = self.validated(ArchiveQuerySerializer)
        archive = dicomweb.archive_named(query.pop("archive"), self.project.id)
        studies, more = dicomweb.search(archive, dicomweb.Query(**query))
        known = find_images(self.project, [study.study_uid for study in studies])
        results = [
            asdict(study) | {"study": matches[0].series.study_id if matches else None}
            for study, matches in zip(studies, known, strict=True)
        ]
        return Response(ArchiveResultsSerializer({"more": more, "results": results}).data, headers=NOT_KEPT)

    @extend_schema(request=ArchivePullSerializer, responses={201: UploadSerializer})
    @action(["post"], detail=False)
    def pull(self, request: Request, **_: Any) -> Response:
        """Queue an import of whole studies. In its report, `position` is an index into `study_uids`."""
        wanted = self.validated(ArchivePullSerializer)
        dicomweb.archive_named(wanted["archive"], self.project.id)
        items = [uploads.Item(study_uid) for study_uid in wanted["study_uids"]]
        upload = uploads.start_upload(self.project, self.access.user, items, wanted["archive"])
        return upload_response(uploads.finish_upload(upload), 201)


class LookupSerializer(serializers.Serializer[Any]):
    values = serializers.ListField(
        child=serializers.CharField(allow_blank=True, max_length=limits.PATH_LENGTH, trim_whitespace=False),
        max_length=limits.LOOKUP_VALUES,
        help_text="Original patient ids, file names or paths, UIDs or accession numbers.",
    )


class LookupMatchSerializer(serializers.Serializer[Match]):
    patient = serializers.CharField(source="series.study.patient.pseudonym", allow_null=True)
    study = serializers.UUIDField(source="series.study_id")
    study_name = serializers.CharField(source="series.study.name")
    series = serializers.UUIDField(source="series.id")
    number = serializers.IntegerField(source="series.number", allow_null=True)
    phase = serializers.IntegerField(source="series.phase")
    slice = serializers.IntegerField(allow_null=True, help_text="Where the value names one slice of a stack.")


class LookupResultSerializer(serializers.Serializer[Any]):
    value = serializers.CharField()
    matches = LookupMatchSerializer(many=True)


class LookupResultsSerializer(serializers.Serializer[Any]):
    results = LookupResultSerializer(many=True)


class LookupViewSet(ProjectViewSet):
    roles = {"create": ADMINS}

    @extend_schema(request=LookupSerializer, responses=LookupResultsSerializer)
    def create(self, request: Request, **_: Any) -> Response:
        """Find what became of images whose original identifiers you hold. There is no way in the other direction."""
        values = self.validated(LookupSerializer)["values"]
        found = look_up(self.project, values)
        results = [{"value": value, "matches": matches} for value, matches in zip(values, found, strict=True)]
        return Response(LookupResultsSerializer({"results": results}).data, headers=NOT_KEPT)
