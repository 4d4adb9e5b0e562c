"""The keys that the monitoring operator knows, as of pkg/manifests/types.go on its branches up to 4.22."""

from typing import Any

from ...base.versions import Release

Keys = dict[str, Any] | None
"""By key, the keys below it. A list has those of its entries. None stands for any keys."""

LAST_RELEASE = (4, 22)
ADDED_IN: dict[str, Release] = {
    **dict.fromkeys(("userWorkload", "namespacesWithoutLabelEnforcement"), (4, 18)),
    **dict.fromkeys(("scrapeInterval", "evaluationInterval"), (4, 18)),
    "verbosity": (4, 20),
    "ethtool": (4, 22),
}


def _keys(names: str = "", **nested: Keys) -> dict[str, Any]:
    return {**dict.fromkeys(names.split()), **nested}


_SWITCH, _SECRET, _AUDIT = _keys("enabled"), _keys("name key optional"), _keys("profile")
_RESOURCES = _keys("limits requests claims")
_SIZING = _keys("topologySpreadConstraints", resources=_RESOURCES)
_POD = _SIZING | _keys("nodeSelector", tolerations=_keys("key operator value effect tolerationSeconds"))
_CLAIM = _keys(
    "accessModes dataSource dataSourceRef selector storageClassName volumeAttributesClassName volumeMode volumeName",
    resources=_RESOURCES,
)
_STATEFUL = _POD | _keys("logLevel", volumeClaimTemplate=_keys("apiVersion kind metadata status", spec=_CLAIM))
_ALERTING = _STATEFUL | _keys(
    "retention",
    additionalAlertmanagerConfigs=_keys(
        "apiVersion pathPrefix scheme staticConfigs timeout",
        bearerToken=_SECRET,
        tlsConfig=_keys("insecureSkipVerify serverName", ca=_SECRET, cert=_SECRET, key=_SECRET),
    ),
)
_PROMETHEUS = _ALERTING | _keys(
    "externalLabels queryLogFile retentionSize",
    remoteWrite=_keys(
        "authorization basicAuth bearerTokenFile headers metadataConfig name oauth2 proxyUrl queueConfig "
        "remoteTimeout sendExemplars sigv4 tlsConfig url writeRelabelConfigs"
    ),
)
_COLLECTORS = {
    **dict.fromkeys(_keys("buddyinfo cpufreq ethtool ksmd mountstats netdev processes tcpstat"), _SWITCH),
    "netclass": _keys("enabled useNetlink"),
    "systemd": _keys("enabled units"),
}

CLUSTER = _keys(
    "enableUserWorkload",
    alertmanagerMain=_STATEFUL | _keys("enabled enableUserAlertmanagerConfig secrets"),
    http=_keys("httpProxy httpsProxy noProxy"),
    k8sPrometheusAdapter=_POD | _keys(audit=_AUDIT, dedicatedServiceMonitors=_SWITCH),
    kubeStateMetrics=_POD,
    metricsServer=_POD | _keys("verbosity", audit=_AUDIT),
    monitoringPlugin=_POD,
    nodeExporter=_keys("ignoredNetworkDevices maxProcs", collectors=_COLLECTORS, resources=_RESOURCES),
    openshiftStateMetrics=_POD,
    prometheusK8s=_PROMETHEUS | _keys("collectionProfile enforcedBodySizeLimit"),
    prometheusOperator=_POD | _keys("logLevel"),
    prometheusOperatorAdmissionWebhook=_SIZING,
    telemeterClient=_POD | _keys("clusterID enabled telemeterServerURL token"),
    thanosQuerier=_POD | _keys("enableCORS enableRequestLogging logLevel"),
    userWorkload=_keys("rulesWithoutLabelEnforcementAllowed"),
)
USER_WORKLOAD = _keys(
    "namespacesWithoutLabelEnforcement",
    alertmanager=_STATEFUL | _keys("enabled enableAlertmanagerConfig secrets"),
    prometheus=_PROMETHEUS
    | _keys(
        "enforcedLabelLimit enforcedLabelNameLengthLimit enforcedLabelValueLengthLimit enforcedSampleLimit "
        "enforcedTargetLimit evaluationInterval scrapeInterval"
    ),
    prometheusOperator=_POD | _keys("logLevel"),
    thanosRuler=_ALERTING | _keys("evaluationInterval"),
)
