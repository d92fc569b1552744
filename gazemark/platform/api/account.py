from typing import Any

from django.contrib.auth import login, logout
from django.middleware.csrf import get_token
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view, permission_classes
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response

from gazemark.platform.credentials import spend_sign_in_link
from gazemark.platform.models import User


class PersonSerializer(serializers.ModelSerializer[User]):
    name = serializers.CharField(source="__str__", read_only=True)

    class Meta:
        model = User
        fields = read_only_fields = ["id", "username", "name"]


class MeSerializer(PersonSerializer):
    can_create_projects = serializers.BooleanField(source="is_staff", read_only=True)

    class Meta(PersonSerializer.Meta):
        fields = [*PersonSerializer.Meta.fields, "can_create_projects"]


class SignInSerializer(serializers.Serializer[Any]):
    token = serializers.CharField(max_length=200)


@extend_schema(responses=MeSerializer, tags=["account"])
@api_view()
def me(request: Request) -> Response:
    """Who is signed in."""
    get_token(request._request)
    return Response(MeSerializer(request.user).data)  # type: ignore[arg-type]


@extend_schema(request=SignInSerializer, responses=MeSerializer, tags=["account"])
@api_view(["POST"])
@permission_classes([AllowAny])
def sign_in(request: Request) -> Response:
    """Spend the secret of a one-time link on a session."""
    link = SignInSerializer(data=request.data)
    link.is_valid(raise_exception=True)
    user = spend_sign_in_link(link.validated_data["token"])
    login(request._request, user)
    return Response(MeSerializer(user).data)


@extend_schema(request=None, responses={204: None}, tags=["account"])
@api_view(["POST"])
def sign_out(request: Request) -> Response:
    logout(request._request)
    return Response(status=204)
