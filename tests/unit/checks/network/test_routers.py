"""The routers' Services, and the Gateway API's definitions."""

import json
import shlex

from lab.cases import configuration as objects
from lab.cases.explained import definitions
from lab.cases.objects import PATH, operator
from lab.gates import condition
from plugins.plugin_utils.base.errors import ApiError


def printed_patch(found):
    return json.loads(shlex.split(found["remedy"][found["remedy"].index("oc patch") :])[-1])


def test_the_patch_for_a_router_is_printed_only_from_a_diff_that_is_understood(one):
    prefix = "service.beta.kubernetes.io/aws-load-balancer"
    wanted = {f"{prefix}-healthcheck-interval": "5", f"{prefix}-type": None}
    found = one("router_service_edited", objects.ingress(objects.EDITED_SERVICE))
    assert printed_patch(found) == {"metadata": {"annotations": wanted}}
    shortened = objects.EDITED_SERVICE.replace('"5",', '"5"...,')
    assert "oc patch" not in one("router_service_edited", objects.ingress(shortened))["remedy"]


def test_no_ingress_controller_is_read_while_their_operator_is_upgradeable(ask):
    content = operator(condition("Upgradeable", True), name="ingress")
    assert ask("router_service_edited", PATH, ingresscontrollers=ApiError(403, "no"), **content)["state"] == "clear"


def test_the_standard_gateway_crds_are_advice(one):
    found = one("gateway_api_crds", definitions("gateways.gateway.networking.k8s.io"))
    assert (found["effect"], found["blocking"]) == ("advice", False)
