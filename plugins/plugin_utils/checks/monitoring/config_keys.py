"""The keys that the monitoring operator knows: those of pkg/manifests/types.go in 4.17, and each later release's."""

from typing import Any

from ...base.releases import TABLE, Release

Keys = dict[str, Any] | None
"""By key, the keys below it. A list has those of its entries. None stands for any keys."""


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
    **dict.fromkeys(_keys("buddyinfo cpufreq ksmd mountstats netdev processes tcpstat"), _SWITCH),
    "netclass": _keys("enabled useNetlink"),
    "systemd": _keys("enabled units"),
}

_CLUSTER = _keys(
    "enableUserWorkload",
    alertmanagerMain=_STATEFUL | _keys("enabled enableUserAlertmanagerConfig secrets"),
    http=_keys("httpProxy httpsProxy noProxy"),
    k8sPrometheusAdapter=_POD | _keys(audit=_AUDIT, dedicatedServiceMonitors=_SWITCH),
    kubeStateMetrics=_POD,
    metricsServer=_POD | _keys(audit=_AUDIT),
    monitoringPlugin=_POD,
    nodeExporter=_keys("ignoredNetworkDevices maxProcs", collectors=_COLLECTORS, resources=_RESOURCES),
    openshiftStateMetrics=_POD,
    prometheusK8s=_PROMETHEUS | _keys("collectionProfile enforcedBodySizeLimit"),
    prometheusOperator=_POD | _keys("logLevel"),
    prometheusOperatorAdmissionWebhook=_SIZING,
    telemeterClient=_POD | _keys("clusterID enabled telemeterServerURL token"),
    thanosQuerier=_POD | _keys("enableCORS enableRequestLogging logLevel"),
)
_USER_WORKLOAD = _keys(
    alertmanager=_STATEFUL | _keys("enabled enableAlertmanagerConfig secrets"),
    prometheus=_PROMETHEUS
    | _keys(
        "enforcedLabelLimit enforcedLabelNameLengthLimit enforcedLabelValueLengthLimit enforcedSampleLimit "
        "enforcedTargetLimit"
    ),
    prometheusOperator=_POD | _keys("logLevel"),
    thanosRuler=_ALERTING,
)


def _with(keys: Keys, path: str) -> dict[str, Any]:
    name, _, rest = path.partition(".")
    return {**(keys or {}), name: _with((keys or {}).get(name), rest) if rest else None}


def known_in(release: Release, for_user_workload: bool) -> Keys:
    keys = _USER_WORKLOAD if for_user_workload else _CLUSTER
    for its in (its for known, its in TABLE.items() if known <= release):
        for path in its.user_monitoring_keys if for_user_workload else its.monitoring_keys:
            keys = _with(keys, path)
    return keys
